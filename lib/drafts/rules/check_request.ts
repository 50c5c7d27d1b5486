// Has a model write a rule's check from its sentence. What it writes is validated, and shown before it is saved.
import type { Launcher } from "../../hosts/launch.ts";
import { type Answer, askForJson } from "../../patterns/model_call.ts";
import { readCheck } from "../../rules/check.ts";
import { asString } from "../../system/json.ts";

const TIMEOUT_MS = 3 * 60_000;

const INSTRUCTIONS =
  `A person has given their coding agent a standing rule. Write the check with which code will hold the agent to it, if one can.

A check has one of three forms:
- {"never": SUBJECT} refuses such a call.
- {"before": SUBJECT, "needs": NEED} refuses such a call unless NEED has run since the last edit and did not fail.
- {"after": SUBJECT, "needs": NEED} sends the agent back if its turn ends with no NEED after its last such call.

SUBJECT is one of these, or a list of which any one counts:
- the first words of a command: "git push", "gh pr create", "npm", "terraform apply". They are found in any part of a line \
and behind launchers such as sudo, npx or uv run, and an MCP call that does the same act counts;
- an action, whichever tool does it: Edit (any writing or removal of a file), Delete, test, lint, format, typecheck, \
build, install, release, deploy;
- an MCP tool as "server.tool", or all of a server's as "server.*".
Reading, searching, the web, skills and subagents cannot be refused.

NEED is an action other than Edit and Delete, the first words of a command, an MCP tool, a skill's name or an agent type. \
All of a list are needed. Use the action unless the rule names a command.

These keys narrow the subject. Each takes a text, or a list of which any one counts:
- "with": only if the command, or its message, has this text or flag. "without": only if it has none of them. Letter case \
is ignored, but for flags of one letter. A flag is a whole word and may be bundled, so list each spelling. An MCP call's \
{"draft": true} reads as --draft. Neither goes with Edit or Delete.
- "branch": only if it writes to this branch, which for a pull request is its base. It may be a glob.
- "path": only for files that fit this glob from the project's root. It goes only with Edit or Delete.
There are no regular expressions and no other keys.

Examples:
Never push to main. -> {"never": "git push", "branch": "main"}
Open PRs as drafts. -> {"never": "gh pr create", "without": "--draft"}
Start Python through uv. -> {"never": ["python", "python3"], "without": "uv run"}
Don't touch the generated code in gen/. -> {"never": "Edit", "path": "gen/**"}
Run the tests before you commit. -> {"before": "git commit", "needs": "test"}
Lint whenever you have changed src. -> {"after": "Edit", "path": "src/**", "needs": "lint"}

The person can let a refused call through with one answer, so "not without asking me" is a "never". But a check that stops \
calls which keep the rule is worse than none. Give none if the rule is about style, wording, judgement or what is in a file, \
or if it holds only in cases that these keys cannot tell from the others. Do not guess at names that the rule does not give.

Answer with one JSON object and nothing else: {"check": CHECK or null, "reason": "one short sentence, in the rule's language"}`;

/** The check as it would be written in a file, or why the model gives none. */
export async function askForCheck(
  launcher: Launcher | undefined,
  rule: string,
  { model = "opus", signal }: { model?: string | undefined; signal: AbortSignal },
): Promise<Answer<{ check: unknown; reason: string }>> {
  const prompt = `${INSTRUCTIONS}\n\nThe rule:\n${rule}`;
  const reply = await askForJson(launcher, { prompt, model, timeoutMs: TIMEOUT_MS, signal });
  if (!reply.ok) return reply;
  const { reason, ...rest } = reply.value;
  const check = "check" in rest ? rest.check ?? undefined : rest;
  const fault = check !== undefined && readCheck(check);
  if (typeof fault === "string") return { ok: false, cause: `the model's check is not sound, since ${fault}` };
  return { ok: true, value: { check, reason: asString(reason) } };
}
