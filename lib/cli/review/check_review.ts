import { checkNews } from "../../drafts/rules/wording.ts";
import { recordAnswer } from "../../projects/answers.ts";
import { setCheck } from "../../rules/edit.ts";
import type { OverriddenCheck } from "../../stats/health/overridden.ts";
import type { Scope } from "../../system/project.ts";
import { choose } from "../ask.ts";
import { print } from "../output.ts";

export function overriddenText({ rule, stopped, overridden }: OverriddenCheck): string {
  return `You overrode ${overridden} of ${stopped} stops by the check on this rule: ${rule.text}`;
}

/** Offers to drop each check that is mostly overridden. False if the person quits. */
export async function reviewChecks(scope: Scope, checks: OverriddenCheck[]): Promise<boolean> {
  for (const check of checks) {
    print(overriddenText(check), "yellow");
    const choice = await choose("What about that check?", [
      { value: "later", label: "Leave it for later" },
      { value: "drop", label: "Drop the check, and keep the rule" },
      { value: "keep", label: "Keep it, and do not ask again" },
    ]);
    if (!choice) return false;
    if (choice === "drop") print(checkNews(await setCheck(scope, check.rule), "en"), "green");
    if (choice === "keep") recordAnswer(scope, check.key, "declined");
  }
  return true;
}
