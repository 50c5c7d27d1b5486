// Runs the hooks as the host's settings spell them, against a throwaway home, so that nothing is recorded.
import { type HookDefinition, HOOKS } from "../../../hooks/events.ts";
import { findHandlers, HOOK_TIMEOUT_SECONDS, programOf } from "../../hosts/hook_settings.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { hasStore } from "../../memory/mod.ts";
import { makeTempFolder, removeIfExists, replaceFile } from "../../system/files.ts";
import { failed, type Finding, ok, warning } from "../../system/finding.ts";
import { CHILD_VARIABLE } from "../../system/home.ts";
import { asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { readLog } from "../../system/log.ts";
import { join } from "../../system/path.ts";
import { type ProcessResult, runProcess } from "../../system/process.ts";
import { userEnvironment } from "../../system/runtime_variables.ts";
import { isoNow } from "../../system/surroundings.ts";
import { oneLine } from "../../text/printable.ts";
import { isInstalledElsewhere, readSettings, settingsPath } from "../host_folders.ts";
import { CACHE_VARIABLE } from "../program/layout.ts";
import type { HostFolder } from "../record.ts";

/** A starter answers to this. */
const PROMPT = "fix the bug in the login form";

const CALL = { tool_name: "Bash", tool_input: { command: "git push" } };

/** A first start of a new executable may wait for a virus scanner, which says nothing about later ones. */
const PATIENCE_MS = 6 * HOOK_TIMEOUT_SECONDS * 1000;

/** One finished turn, as Claude Code writes it. Either host's hook reads both formats. */
function sampleTranscript(cwd: string): string {
  const line = (type: string, content: unknown, i: number): string => {
    const common = { uuid: `trial-${i}`, sessionId: "trial", cwd, timestamp: isoNow() };
    return `${JSON.stringify({ type, ...common, message: { id: `trial-${i}`, role: type, content } })}\n`;
  };
  return line("user", PROMPT, 0) +
    line("assistant", [{ type: "tool_use", id: "call", name: "Edit", input: { file_path: "login.ts" } }], 1) +
    line("user", [{ type: "tool_result", tool_use_id: "call", content: "" }], 2) +
    line("assistant", [{ type: "text", text: "Fixed." }], 3);
}

function processFault({ ending, stderr }: ProcessResult): string | undefined {
  if (ending.kind === "not-started") return ending.reason;
  if (ending.kind !== "exited") return "it did not finish";
  return ending.code === 0 ? undefined : `it exited with ${ending.code}: ${oneLine(stderr, 300)}`;
}

/** What went wrong when `words` were given an event, if anything did. The trials in one `place` share only a cache. */
async function faultOf(words: string[], { name, trial }: HookDefinition, place: string): Promise<string | undefined> {
  const folder = Deno.makeTempDirSync({ dir: place });
  const [home, transcript] = [join(folder, "home"), join(folder, "trial.jsonl")];
  Deno.writeTextFileSync(transcript, sampleTranscript(folder));
  replaceFile(join(home, "rules.yaml"), "rules: [{ rule: Never push., check: { never: git push } }]\n", {
    disposable: true,
  });
  const payload = { hook_event_name: name, session_id: "trial", cwd: folder, transcript_path: transcript };
  const caches = { DENO_DIR: join(place, "cache"), [CACHE_VARIABLE]: join(place, "cache") };
  const own = { MO_HOME: home, MO_RULES: "", ...caches, CLAUDE_PROJECT_DIR: folder, [CHILD_VARIABLE]: "" };
  const result = await runProcess(words, {
    env: { ...userEnvironment(), ...own, MO_DEBUG: "1" },
    stdin: JSON.stringify({ ...payload, ...CALL, prompt: PROMPT, last_assistant_message: "Fixed." }),
    timeoutMs: PATIENCE_MS,
  });
  const fault = processFault(result) ?? readLog(home).at(-1)?.message;
  if (fault) return fault;
  const said = oneLine(result.stdout + result.stderr, 300) || "no output";
  const { additionalContext, permissionDecision } = asObject(asObject(parseJson(result.stdout)).hookSpecificOutput);
  const outcome = { context: asString(additionalContext), isRefused: permissionDecision === "deny" };
  return trial.works({ ...outcome, hasRecorded: hasStore(home) }) ? undefined : `${trial.failure} (${said})`;
}

async function canRunPowerShell(): Promise<boolean> {
  const { stdout } = await runProcess(["powershell", "-NoProfile", "-Command", "40 + 2"], { timeoutMs: PATIENCE_MS });
  return stdout.includes("42");
}

function checkName({ host }: HostFolder, { title }: HookDefinition): string {
  return `${HOSTS[host].title} ${title} hook`;
}

async function tryHandler(
  hostFolder: HostFolder,
  hook: HookDefinition,
  handler: JsonObject,
  place: string,
): Promise<Finding> {
  const check = checkName(hostFolder, hook);
  const words = HOSTS[hostFolder.host].settings.wordsOf(handler);

  const fault = await faultOf(words, hook, place);
  if (!fault) return ok(check, hook.trial.success);
  if (words[0] === "powershell" && !await canRunPowerShell()) {
    return warning(check, "not tried, because PowerShell does not run here", "Codex needs it on PATH for this hook.");
  }
  return failed(check, fault, `Run \`mo install --target=${hostFolder.host}\` from a fresh download.`);
}

/**
 * Tries each of mo's hooks in each host's settings. They run one by one: starting a process can hold this one up for
 * longer than a hook that is already running waits for its input.
 */
export async function tryHooks(home: string, hostFolders: HostFolder[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  const place = makeTempFolder("mo-trial-");
  try {
    for (const hostFolder of hostFolders) {
      const [host, path] = [HOSTS[hostFolder.host].settings, settingsPath(hostFolder)];
      const settings = readSettings(path);
      host.check?.(settings);
      for (const hook of HOOKS) {
        const [found] = findHandlers(settings, hook.name, host.isOurs);
        const [check, remedy] = [checkName(hostFolder, hook), `Run \`mo install --target=${hostFolder.host}\`.`];
        if (!found) findings.push(failed(check, `it is not in ${path}`, remedy));
        else if (isInstalledElsewhere(found.handler, home)) {
          const detail = `it starts another install of mo, ${programOf(found.handler)}`;
          findings.push(
            failed(check, detail, `${remedy} If a container shares ${hostFolder.folder}, give it its own.`),
          );
        } else findings.push(await tryHandler(hostFolder, hook, found.handler, place));
      }
    }
    return findings;
  } finally {
    removeIfExists(place);
  }
}
