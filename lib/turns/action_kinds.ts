// What kind of thing an action is. The classifier, grouping and drafting all go by these.

const LOOKING = /^(?:Read|Search|Web|ps|git (?:status|diff|log|show|blame|reflog|cat-file|check-ignore))$/;
const CHECKING = /^(?:test|lint|format|typecheck|check|build)$/;
const READING_VERB =
  /[ ._](?:view|list|ls|show|status|[gG]et|search|read|fetch|describe|checks|diff|logs?|watch|capture|whoami|info)(?:$|[_A-Z-])/;

/** Looking around, which nearly every task involves. */
export function isLooking(action: string): boolean {
  return LOOKING.test(action);
}

/** Tests, linters, builds and the like, which can be run again without harm. */
export function isChecking(action: string): boolean {
  return CHECKING.test(action);
}

/** Asking a tool or service for something, as `gh pr view` does. */
export function isQuerying(action: string): boolean {
  return !action.startsWith("run ") && READING_VERB.test(action);
}

export function isAgent(action: string): boolean {
  return action === "Explore" || action === "Agent" || action.startsWith("Agent(");
}

/** Whether it may leave files, history or a service changed. An unknown command may. */
export function changesSomething(action: string): boolean {
  return !(isLooking(action) || isChecking(action) || isQuerying(action) || isAgent(action) || action === "Run");
}
