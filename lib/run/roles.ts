import codeReviewer from "../../agents/roles/code-reviewer.md" with { type: "text" };
import securityReviewer from "../../agents/roles/security-reviewer.md" with { type: "text" };
import tddGuide from "../../agents/roles/tdd-guide.md" with { type: "text" };

/** What a general agent is told when the user has no agent of one of these names. */
export const ROLES: ReadonlyMap<string, string> = new Map([
  ["code-reviewer", codeReviewer],
  ["security-reviewer", securityReviewer],
  ["tdd-guide", tddGuide],
]);
