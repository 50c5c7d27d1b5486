import { draftOf, type Proposal } from "../../drafts/draft.ts";
import { prepareStudy, takeAnswer } from "../../drafts/model/learn.ts";
import { backTest, previewText } from "../../drafts/preview.ts";
import { acceptDraft, declineDraft, loadProposal } from "../../drafts/proposals.ts";
import { anyLauncher } from "../../patterns/model_call.ts";
import { declineCount } from "../../patterns/status.ts";
import { readConfig } from "../../system/config.ts";
import { usageError } from "../../system/errors.ts";
import { oneRoutine, Option, projectCommand, repeated, routineNumber, scopeOf } from "../command.ts";
import { waitForAnswer } from "../learning.ts";
import { print, printJson, warn } from "../output.ts";
import { droppedLine, patternJson } from "../pattern_output.ts";

// The original tool gives `pattern_id` as a string in both answers, and scripts written for it expect that.

async function declinePattern(proposal: Proposal): Promise<void> {
  const { pattern, drained } = await declineDraft(proposal);
  printJson({
    declined: true,
    pattern_id: `${pattern.id}`,
    signature: proposal.view.signature,
    declined_count: declineCount(pattern),
    archived: declineCount(pattern) > 1,
    drained_invocations: drained,
  });
}

/** The proposal with a model's draft. One that is stored already is not paid for again. */
async function refined(proposal: Proposal): Promise<Proposal> {
  const { scope, view: { pattern, invocations } } = proposal;
  if (pattern.learned) return proposal;
  const study = await prepareStudy(scope, { patternId: pattern.id });
  const launcher = anyLauncher(readConfig(scope.home), invocations.at(-1)?.host);
  const answer = await waitForAnswer(launcher, study);
  const lesson = answer.ok ? await takeAnswer(study, answer.value) : undefined;
  for (const dropped of lesson?.dropped ?? []) warn(`mo: left out ${droppedLine(dropped)}.`);
  if (lesson?.routines.length) return loadProposal(scope, pattern.id);
  warn(
    `mo: not refined, so this is the plain draft: ${answer.ok ? "the model found no routine in it" : answer.cause}.`,
  );
  return proposal;
}

export default projectCommand("propose", "Preview a routine as a workflow, then save or decline it", [
  "mo propose 1",
  'mo propose 1 --yes --name ship-it --trigger "ship it"',
])
  .argument("[routine]", "its number, as `mo routines` lists it", routineNumber)
  .option("--pattern-id <id>", "the same, as a flag", routineNumber)
  .addOption(new Option("--yes", "write the workflow").conflicts("no"))
  .option("--no", "decline the routine")
  .option("--name <name>", "the workflow's name")
  .option("--trigger <phrase>", "a trigger, in place of the learned ones; may be repeated", repeated)
  .option("--global", "write it to your own library, for every project")
  .option("--no-examples", "keep your whole prompts out of the file")
  .option("--refine", "have a model write the draft, as mo learn does; this makes one call on your account")
  .action(async (routine, options) => {
    const named = oneRoutine(routine, options.patternId);
    if (named === undefined) {
      throw usageError("No routine is named", "Give its number, as in `mo propose 1`. `mo routines` lists them.");
    }
    const stored = await loadProposal(scopeOf(options), named);
    if (options.no) return declinePattern(stored);
    const proposal = options.refine ? await refined(stored) : stored;
    const draft = draftOf(proposal, { ...options, triggers: options.trigger });
    if (options.refine && options.yes) warn(previewText(draft, proposal));
    const { id } = proposal.view.pattern;
    if (options.yes) {
      const { path, drained } = await acceptDraft(draft, proposal);
      return printJson({
        autonomous: true,
        workflow_path: path,
        pattern_id: `${id}`,
        warning: options.examples && proposal.routine.examples.length > 0
          ? "The file quotes your prompts under `examples`. Read it before you share it."
          : "",
        drained_invocations: drained,
      });
    }
    if (options.json) {
      const { own, others, overlaps } = backTest(draft, proposal);
      const found = { would_match: own, would_also_match: others, overlaps: overlaps.map(({ name }) => name) };
      return printJson({
        ...patternJson(proposal.view),
        workflow_path: draft.path,
        yaml: draft.text,
        rules: proposal.routine.rules,
        ...found,
      });
    }
    print(previewText(draft, proposal));
    print("\nNothing has been written. Add --yes to save it, or --no to decline.", "bold");
  });
