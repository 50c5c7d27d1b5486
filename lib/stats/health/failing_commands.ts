// The proposed rules that warn of a failing command, as `mo status` and `mo review` show them.
import type { FailingCommand } from "../../drafts/failing_commands.ts";
import type { RuleProposal } from "../../drafts/rules/proposals.ts";
import { rulesPath } from "../../rules/rule.ts";
import type { Scope } from "../../system/project.ts";
import { countConversations } from "../../turns/chronology.ts";
import { SAY } from "../wording.ts";

export interface CommandFinding extends Pick<FailingCommand, "error" | "instead"> {
  id: string;
  command: string;
  conversations: number;
  summary: string;
  /** The rule that is proposed, as a line of the file that it is for. */
  line: string;
  path: string;
}

export function commandFindings(scope: Scope, proposals: RuleProposal[]): CommandFinding[] {
  return proposals.flatMap(({ id, text, failure }) => {
    if (!failure) return [];
    const { form, error, instead, turns } = failure;
    const [command, conversations] = [form.join(" "), countConversations(turns)];
    const summary = SAY.health.failingCommand(command, conversations);
    return {
      id,
      command,
      error,
      instead,
      conversations,
      summary,
      line: `- ${text}`,
      path: rulesPath(scope, "project") ?? "",
    };
  });
}
