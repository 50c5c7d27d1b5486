// What the model and the user are told of a broken check.
import type { Breach, Lack } from "../lib/checks/judge.ts";
import { shownCall } from "../lib/checks/shown.ts";
import type { CheckedRule } from "../lib/rules/rule.ts";
import { languageOf } from "../lib/text/language.ts";
import { oneLine } from "../lib/text/printable.ts";
import { redact } from "../lib/text/redact.ts";
import { isChecking } from "../lib/turns/action_kinds.ts";
import { REFUSAL_TAG } from "../lib/turns/tags.ts";
import { lines } from "./event.ts";
import { NOTICES } from "./wording.ts";

/** A breach of a rule, or else of a strict workflow. */
export interface Fault {
  rule?: CheckedRule;
  workflow?: string;
  breach: Breach;
}

const quoted = (texts: string[], joiner: string): string =>
  texts.map((text) => `\`${oneLine(redact(text), 200)}\``).join(joiner);

const needsOf = (lacks: Lack[]): string => quoted(lacks.map(({ need }) => need), " and ");

function ruleOf({ rule, workflow, breach: { lacks, act } }: Fault): string {
  return rule?.text ?? `The workflow "${workflow}" requires ${needsOf(lacks)} before ${act.action}.`;
}

function adviceOn({ need, state }: Lack): string {
  const name = isChecking(need) ? `the project's ${need} command` : quoted([need], "");
  if (state === "failed") return `${name} failed when it last ran. Fix that and see it pass first.`;
  return `${name} has not run ${state === "stale" ? "since the last edit" : "yet"}. Run it and see it pass first.`;
}

function remedyFor({ rule, breach }: Fault): string {
  const { lacks, branch, file, text } = breach;
  const [call, without = []] = [`\`${shownCall(breach)}\``, rule?.enforced.without];
  if (lacks.length > 0) return `${call} has to wait: ${lacks.map(adviceOn).join(" ")}`;
  if (branch) return `${call} would write to the branch ${branch}. Use another branch.`;
  if (file) return `${call} would change ${file}. Leave that file as it is.`;
  if (text) return `${call} has ${quoted([text], "")}. Leave that out.`;
  if (without.length > 0) return `${call} lacks ${quoted(without, " or ")}. Add that.`;
  return `${call} is what this forbids. Do as the rule says, or go without it.`;
}

/** Its first line is the rule, since a host may show the user no more. */
export function refusalOf(faults: Fault[]): string {
  return lines(
    ...faults.flatMap((fault) => [ruleOf(fault), `  ${remedyFor(fault)}`]),
    `${REFUSAL_TAG} for the user, and no part of it ran. Do not work round this with another command, tool or ` +
      "script. Comply, or else stop and ask the user: once they have answered, the call can go ahead.",
  );
}

export function sendBackOf(faults: Fault[]): string {
  return lines(
    ...faults.flatMap((
      fault,
    ) => [ruleOf(fault), `  ${needsOf(fault.breach.lacks)} has not run since \`${shownCall(fault.breach)}\`.`]),
    "mo holds you to this for the user. Do it now and report the result, or say why it cannot be done.",
  );
}

/** A line for each, in the language of the rule, or of the request that was offered the workflow. */
export function noticesOf(faults: Fault[], what: "stopped" | "asking" | "overridden" | "sentBack" | "unmet"): string {
  return lines(...faults.map(({ rule, workflow = "", breach }) => {
    const say = NOTICES(languageOf(rule?.text ?? breach.act.turn?.prompt ?? "")).checks;
    const why = rule ? say.rule(rule.text) : say.steps(workflow, needsOf(breach.lacks));
    return say[what](
      what === "sentBack" || what === "unmet" ? needsOf(breach.lacks) : oneLine(shownCall(breach), 60),
      why,
    );
  }));
}
