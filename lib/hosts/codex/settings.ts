import { userHome } from "../../system/home.ts";
import { asObject, asString } from "../../system/json.ts";
import { isWindows, join } from "../../system/path.ts";
import { posixLine, windowsLine } from "../../system/shell_line.ts";
import { HOOK_TIMEOUT_SECONDS, type HostSettings } from "../hook_settings.ts";
import { checkApproval, unapprovedEvents } from "./approval.ts";

export const CODEX_SETTINGS: HostSettings = {
  fileName: "hooks.json",
  oldestVersion: "0.144.0",
  instructionFiles: ["AGENTS.override.md", "AGENTS.md"],
  assetFolder: () => join(userHome(), ".agents"),
  reads: (encoding) => encoding === "utf-8",
  approval: 'start `codex` and approve them under "Hooks need review", or type /hooks',
  unapproved: (folder, { root }) => unapprovedEvents(folder, root, CODEX_SETTINGS.isOurs),
  toolMatcher: "^(Bash|apply_patch|mcp__.*)$",
  handler: (words) => ({
    type: "command",
    command: posixLine(words),
    commandWindows: windowsLine(words),
    timeout: HOOK_TIMEOUT_SECONDS,
  }),
  isOurs: ({ command }) => /(?:^|[\\/])mo(?:-runtime)?(?:\.exe)?'? (?:.* )?hook --host codex$/i.test(asString(command)),
  wordsOf({ command, commandWindows }) {
    if (!isWindows) return ["/bin/sh", "-c", asString(command)];
    const line = asString(commandWindows ?? command);
    return line.startsWith("&") ? ["powershell", "-NoProfile", "-Command", line] : line.split(" ");
  },
  check(file) {
    const stray = Object.keys(asObject(file.get([]))).find((key) => key !== "hooks" && key !== "description");
    if (stray !== undefined) throw file.refusal([stray], `Codex ignores the whole file over the key "${stray}"`);
  },
  diagnose: async (folder, { root }) => [await checkApproval(folder, root, CODEX_SETTINGS.isOurs)],
};
