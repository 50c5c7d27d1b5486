// Tells a person's words from what hosts and wrappers write in their place or around them.

const WRAPPER =
  /<(system[-_](?:instruction|reminder)|ide_[a-z_]{1,30}|environment_context|user_instructions)\b[^<>]{0,200}>/;
const CODEX_REQUEST = "## My request for Codex:";

const MACHINE_TAGS = "task-notification|agent-message|teammate-message|channel|tick|hook_prompt|turn_aborted|skill|" +
  "subagent_notification|user_shell_command|user_action|local-command-[a-z]+|bash-[a-z]+|mo-task";
const MACHINE_WRITTEN = new RegExp(
  `^(?:<(?:${MACHINE_TAGS})[\\s/>]|\\[Request interrupted by user|This session is being continued from a previous|` +
    "Stop hook feedback:|Caveat: The messages below|Another Claude session sent a message|# AGENTS\\.md instructions)",
);

function between(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** The prompt as the person typed it. A slash command reads `/name arguments`. */
export function cleanPrompt(raw: string): string {
  const command = /^\s*<command-(?:name|message)>/.test(raw) && between(raw, "command-name");
  if (command) return `/${command.replace(/^\//, "")} ${between(raw, "command-args") ?? ""}`.trim();
  const request = raw.indexOf(CODEX_REQUEST);
  let rest = request < 0 ? raw : raw.slice(request + CODEX_REQUEST.length);
  let kept = "";
  for (let found = WRAPPER.exec(rest); found; found = WRAPPER.exec(rest)) {
    const closing = `</${found[1]}>`;
    const end = rest.indexOf(closing, found.index);
    if (end < 0) break;
    kept += rest.slice(0, found.index);
    rest = rest.slice(end + closing.length);
  }
  return (kept + rest).trim();
}

/** Whether a program wrote this prompt, as with a background task's report or a subagent's hand-back. */
export function isMachineWritten(raw: string): boolean {
  const prompt = cleanPrompt(raw);
  if (prompt === "") return /^\s*<(?:system-reminder|environment_context|user_instructions)/.test(raw);
  return MACHINE_WRITTEN.test(prompt);
}

/** Whether the prompt hands the work to a slash command, a named skill or the host's own plan mode. */
export function isDirected(prompt: string): boolean {
  return /^(?:\/[\w:-]+(?:\s|$)|\$[a-z][\w:-]+(?:\s|$)|Implement the (?:following plan:|plan\.$))/.test(prompt);
}
