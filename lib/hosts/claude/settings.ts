import { failed, type Finding, ok, warning } from "../../system/finding.ts";
import { claudeHome } from "../../system/home.ts";
import { asArray, asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { MODEL_COMMANDS } from "../../system/model_command.ts";
import { isWindows, join } from "../../system/path.ts";
import { runProcess } from "../../system/process.ts";
import type { Project } from "../../system/project.ts";
import { posixLine } from "../../system/shell_line.ts";
import { surroundings } from "../../system/surroundings.ts";
import { oneLine } from "../../text/printable.ts";
import { HOOK_TIMEOUT_SECONDS, type HostSettings, programOf } from "../hook_settings.ts";
import type { JsonFile } from "../json_file.ts";

const FILE_NAME = "settings.json";

/** Where a model writes the outputs that it hands to those commands. */
const RUN_FOLDERS = [".mo/runs", "Notes/auto"];

function allowRules(command: string): string[] {
  // The call operator is PowerShell's alone.
  const shells = { Bash: command.replace(/^& /, ""), PowerShell: command };
  return [
    ...Object.entries(shells).flatMap(([tool, start]) => MODEL_COMMANDS.map((name) => `${tool}(${start} ${name} *)`)),
    // `./` is the folder that the conversation is in. No rule in the user's settings can name a project's root.
    ...RUN_FOLDERS.map((folder) => `Edit(./${folder}/**)`),
  ];
}

/** An editor that drops `args` hands `command` to a shell, so a path that a shell would misread goes in a line. */
function commandOf(words: string[]): JsonObject {
  const [command = "", ...args] = words;
  return isWindows || !/[^\w./:@+=,\P{ASCII}-]/u.test(command) ? { command, args } : { command: posixLine(words) };
}

function checkSwitch(folder: string, { root, isHome }: Project, read: (path: string) => JsonFile): Finding {
  const check = "Claude Code hooks enabled";
  const nearer = isHome ? [] : ["settings.local.json", FILE_NAME].map((name) => join(root, ".claude", name));
  for (const path of [...nearer, join(folder, FILE_NAME)]) {
    const off = read(path).get(["disableAllHooks"]);
    if (off === true) return failed(check, `"disableAllHooks" is set in ${path}`, "Remove that setting.");
    if (off === false) break;
  }
  return ok(check, "no setting of yours or of this project turns them off");
}

/** The client's own account of the user's settings. It is sent no prompt, and loads nothing of any project's. */
async function askForSettings(folder: string): Promise<JsonObject | undefined> {
  const streams = ["-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose"];
  const limits = ["--no-session-persistence", "--strict-mcp-config", "--setting-sources=user"];
  const request = { type: "control_request", request_id: "1", request: { subtype: "get_settings" } };
  const { stdout } = await runProcess(["claude", ...streams, ...limits, "--settings", '{"disableAllHooks":true}'], {
    cwd: folder,
    env: { ...surroundings.env.toObject(), ...folder !== claudeHome() && { CLAUDE_CONFIG_DIR: folder } },
    stdin: `${JSON.stringify(request)}\n`,
    timeoutMs: 30_000,
  });
  return stdout.split("\n").map((line) => asObject(asObject(asObject(parseJson(line)).response).response))
    .find(({ sources }) => Array.isArray(sources));
}

/** The client drops the whole file over some invalid values and passes over others. Only it knows which. */
async function checkLoaded(folder: string): Promise<Finding[]> {
  const [check, path] = ["Claude Code settings loaded", join(folder, FILE_NAME)];
  const answer = await askForSettings(folder);
  // A client that is missing or too old to say is the version check's to report.
  if (!answer) return [];
  const isLoaded = asArray(answer.sources).some((source) => asObject(source).source === "userSettings");
  const errors = asArray(answer.errors).map(asObject).map((error) => `${asString(error.path)}: ${error.message}`);
  if (isLoaded || errors.length === 0) return [ok(check, `it accepts ${path}`)];
  const detail = `it loads none of ${path}, so no hook runs: ${oneLine(errors.join("; "), 400)}`;
  return [warning(check, detail, "Correct or remove that value.")];
}

export const CLAUDE_SETTINGS: HostSettings = {
  fileName: FILE_NAME,
  // Older ones drop a hook's `args`.
  oldestVersion: "2.1.139",
  instructionFiles: ["CLAUDE.md"],
  assetFolder: (folder) => folder,
  reads: () => true,
  rules: {
    path: ["permissions", "allow"],
    current: allowRules,
    former: RUN_FOLDERS.map((folder) => `Edit(//**/${folder}/**)`),
  },
  toolMatcher: "^(Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$",
  handler: (words) => ({ type: "command", ...commandOf(words), timeout: HOOK_TIMEOUT_SECONDS }),
  isOurs: (handler) =>
    /(?:^|[\\/])mo(?:-runtime)?(?:\.exe)?$/i.test(programOf(handler)) &&
    (asArray(handler.args).includes("hook") || asString(handler.command).endsWith("' hook --host claude")),
  wordsOf: ({ command, args }) => (args ? [command, ...asArray(args)] : ["/bin/sh", "-c", command]).map(asString),
  diagnose: async (folder, project, read) => [checkSwitch(folder, project, read), ...await checkLoaded(folder)],
};
