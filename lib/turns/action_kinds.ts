// What kind of thing an action is. The classifier, grouping and drafting all go by these.
import { isReadingVerb, isVerb, nameParts } from "./verbs.ts";

/** Ends the name of an action that would deliver something, had it not been a rehearsal. */
export const DRY_RUN = "--dry-run";

/** The ways in which work is handed on. Publishing a package is a `release`. */
export type Delivery = "commit" | "push" | "merge" | "release" | "deploy";

/** A raw request that only reads. One that writes has its method in its name. */
export const RAW_API = /^(?:gh|glab) api$/;

const LOOKING = /^(?:Read|Search|Web|ps|git (?:status|diff|log|show|blame|reflog|cat-file|check-ignore))$/;
const CHECKING = /^(?:test|lint|format|typecheck|check|build)$/;

/** Actions that deliver without saying so in their verb. */
const DELIVERIES: [RegExp, Delivery][] = [
  [/^(?:(?:gh|glab) release (?:create|upload)|twine upload|nuget push|goreleaser|\S+\.\w*create_release)$/, "release"],
  [/^(?:(?:kubectl|terraform|tofu) apply|helm (?:install|upgrade)|(?:pulumi|railway) up|ansible-playbook)$/, "deploy"],
];

/** Other tools' ways to do what git does. */
const AS_GIT = new Map([
  ["jj git push", "git push"],
  ["gt submit", "git push"],
  ["gt stack submit", "git push"],
  ["jj commit", "git commit"],
  ["gt create", "git commit"],
]);

const DELIVERY_VERBS = new Map<string, Delivery>([
  ["commit", "commit"],
  ["push", "push"],
  ["merge", "merge"],
  ["release", "release"],
  ["publish", "release"],
  ["deploy", "deploy"],
]);

const DESTRUCTIVE_VERB = /^(?:delete|destroy|drop|purge|prune|reset|clean|migrate|unpublish|flush\w*|rm)$/;

/** The verb in the last word of a command or of a tool's name: `view` in `gh run view` and `server.view_run`. */
function verbOf(action: string): string {
  const [, last = ""] = /^[^(]*[ .]([^ .]+)$|^$/.exec(action.replace(/^(run .*)\.\w+$/, "$1")) ?? [];
  const parts = nameParts(last || (/^\w+__/.test(action) ? action : ""));
  // Git's `merge-file` and `commit-tree` are not what they begin with, nor is a task such as `release-notes`.
  if (/^(?:git|run) /.test(action) && parts.length > 1) return action.startsWith("run ") ? parts.at(-1) ?? "" : "";
  return parts.find(isVerb) ?? "";
}

/** Looking around, which nearly every task involves. */
export function isLooking(action: string): boolean {
  return LOOKING.test(action);
}

/** Tests, linters, builds and the like, which can be run again without harm. */
export function isChecking(action: string): boolean {
  return CHECKING.test(action);
}

/** Asking a tool or service for something, as `gh pr view` does. `npm version` sets one. */
export function isQuerying(action: string): boolean {
  return action.endsWith(DRY_RUN) || RAW_API.test(action) ||
    (!/^run |^p?npm version$/.test(action) && isReadingVerb(verbOf(action)));
}

export function isAgent(action: string): boolean {
  return action === "Explore" || action === "Agent" || action.startsWith("Agent(");
}

export function isSkill(action: string): boolean {
  return action.startsWith("Skill(");
}

export const REVIEW = /review|audit|审查|審查|评审|評審/i;

export function isReviewer(action: string): boolean {
  return isAgent(action) && REVIEW.test(action);
}

/** Whether it may leave files, history or a service changed. An unknown command may. */
export function changesSomething(action: string): boolean {
  return !(isLooking(action) || isChecking(action) || isQuerying(action) || isAgent(action) || action === "Run");
}

/** How the action hands work on, whichever tool did it, if it does. Checks are meant to come before these. */
export function deliveryOf(action: string): Delivery | undefined {
  if (action.endsWith(DRY_RUN) || /^git stash|^(?:gh|glab) release$/.test(action)) return undefined;
  return DELIVERIES.find(([pattern]) => pattern.test(action))?.[1] ?? DELIVERY_VERBS.get(action) ??
    DELIVERY_VERBS.get(verbOf(AS_GIT.get(action) ?? action));
}

/** Whether it delivers or destroys something, so that it should never run without someone looking. */
export function isHardToUndo(action: string): boolean {
  return deliveryOf(action) !== undefined || /^Delete$|^git \w+ -d$/.test(action) ||
    DESTRUCTIVE_VERB.test(verbOf(action));
}

/** Whether an MCP tool does what a command does, as `github.create_pull_request` does for `gh pr create`. */
function isToolFor(tool: string, command: string): boolean {
  if (tool.includes(" ") || !tool.includes(".") || !/^(?:git|gh|glab) /.test(command)) return false;
  const wordsOf = (name: string): string[] => nameParts(name.replace(/(?:pull|merge)_?request|\bmr\b/i, "_pr_"));
  const own = wordsOf(tool.slice(tool.indexOf(".") + 1)).filter((word) => !/^(?:git(?:hub|lab)?|files)$/.test(word));
  return own.sort().join() === wordsOf(command).slice(1).sort().join();
}

/** Whether two actions are one act, whichever tools do them. */
export function isSameAct(seen: string, wanted: string): boolean {
  return seen === wanted || AS_GIT.get(seen) === wanted || isToolFor(seen, wanted) || isToolFor(wanted, seen);
}

/**
 * Whether the action that was `seen` did the job of the one `wanted`. It is `maybe` where one often includes the
 * other, as a project's `check` task may lint: then the step was neither shown to be done nor to be left out.
 */
export function doesJobOf(seen: string, wanted: string): "yes" | "maybe" | "no" {
  if (isSameAct(seen, wanted)) return "yes";
  const delivery = deliveryOf(wanted);
  if (delivery) return deliveryOf(seen) === delivery ? "maybe" : "no";
  if (!isChecking(seen) || !isChecking(wanted)) return "no";
  const includes = seen === "check" || wanted === "check" ||
    ["build typecheck", "lint format"].includes(`${seen} ${wanted}`);
  return includes ? "maybe" : "no";
}
