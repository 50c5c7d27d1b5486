import { type Draft, draftOf, type Proposal } from "../../drafts/draft.ts";
import { previewText } from "../../drafts/preview.ts";
import { acceptDraft, declineDraft } from "../../drafts/proposals.ts";
import { isKept } from "../../drafts/routine.ts";
import { declineCount } from "../../patterns/status.ts";
import { describeError, UserError } from "../../system/errors.ts";
import { makeTempFolder, readTextIfExists, removeIfExists } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { oneLine } from "../../text/printable.ts";
import { nameFault } from "../../workflow/name.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { nameHolder, workflowPath } from "../../workflow/save.ts";
import { validateWorkflow } from "../../workflow/validator.ts";
import { askText, choose, confirm, tick } from "../ask.ts";
import { openInEditor } from "../editor.ts";
import { print } from "../output.ts";

export type ReviewOutcome = "accepted" | "declined" | "later" | "quit";

/** The draft with this text, if that is a valid workflow. */
function withText(draft: Draft, text: string, { scope }: Proposal): Draft | string {
  const { workflow, problems } = validateWorkflow(text, draft.path);
  if (!workflow) return summariseErrors(problems);
  return { ...draft, name: workflow.name, text, path: workflowPath(scope, workflow.name, draft) };
}

async function rename(draft: Draft, proposal: Proposal): Promise<Draft> {
  const fault = (name: string): string | undefined => {
    const reason = nameFault(name) ?? (nameHolder(proposal.scope, name, draft) && "a workflow already has it");
    return reason && `Cannot use that name: ${reason}.`;
  };
  const name = await askText("New name", fault);
  // The text is changed in place, so that earlier edits and comments stay.
  const renamed = name && withText(draft, draft.text.replace(/^name:.*$/m, `name: ${name}`), proposal);
  return typeof renamed === "object" ? renamed : draft;
}

async function edit(draft: Draft, proposal: Proposal): Promise<Draft> {
  const folder = makeTempFolder("mo-draft-");
  const path = join(folder, `${draft.name}.yaml`);
  Deno.writeTextFileSync(path, draft.text);
  for (;;) {
    await openInEditor(path);
    const edited = withText(draft, readTextIfExists(path) ?? "", proposal);
    if (typeof edited === "object") {
      removeIfExists(folder);
      return edited;
    }
    print(`That is not a valid workflow: ${edited}`, "red");
    if (await confirm("Edit it again?")) continue;
    print(`Your edit is kept in ${path}`);
    return draft;
  }
}

/** The rules and steps that the person leaves ticked, or undefined if they cancel or leave no step. */
async function untick(
  { routine: { rules, stages } }: Proposal,
  ticked: Set<unknown>,
): Promise<Set<unknown> | undefined> {
  const items = [
    ...rules.map((rule) => ({ item: rule, label: `Rule: ${oneLine(rule.text, 70)}` })),
    ...stages.flat().map((step) => ({ item: step, label: `Step: ${step.id}` })),
  ];
  const kept = await tick(
    "Space ticks and unticks, and Enter ends",
    items.map(({ item, label }) => ({ item: item as unknown, label, isTicked: ticked.has(item) })),
  );
  if (!kept || stages.flat().some((step) => kept.includes(step))) return kept && new Set(kept);
  print("A workflow needs at least one step.", "red");
  return undefined;
}

async function act(choice: string, draft: Draft, proposal: Proposal): Promise<Draft | ReviewOutcome> {
  switch (choice) {
    case "accept":
      print(`Saved ${(await acceptDraft(draft, proposal)).path}`, "green");
      return "accepted";
    case "rename":
      return rename(draft, proposal);
    case "edit":
      return edit(draft, proposal);
    case "decline": {
      const { pattern } = await declineDraft(proposal);
      if (proposal.saved) return "declined";
      const undo = `\`mo patterns restore ${pattern.id}\``;
      print(
        declineCount(pattern) > 1 ? `Declined again: it stays silent until ${undo}.` : `Declined. ${undo} undoes that.`,
      );
      return "declined";
    }
    default:
      return choice === "later" ? "later" : "quit";
  }
}

/** Shows one pattern's draft and does what the person chooses, until they have decided or left it. */
export async function reviewPattern(proposal: Proposal): Promise<ReviewOutcome> {
  let draft = draftOf(proposal);
  let ticked = new Set<unknown>([...proposal.routine.rules.filter(isKept), ...proposal.routine.stages.flat()]);
  for (let shown: Draft | undefined;;) {
    if (shown !== draft) print(`${previewText(shown = draft, proposal)}\n`);
    const choice = await choose(`What about ${draft.name}?`, [
      ...proposal.saved ? [{ value: "accept", label: "Accept: change the workflow" }] : [
        { value: "accept", label: "Accept: save it as a workflow" },
        { value: "rename", label: "Rename it" },
        { value: "edit", label: "Edit the YAML" },
      ],
      { value: "decline", label: "Decline" },
      { value: "later", label: "Leave it for later" },
      // The draft is written afresh from what is ticked, which would undo an edit.
      ...draft.text === draftOf(proposal, { name: draft.name, ticked }).text
        ? [{ value: "untick", label: "Tick or untick rules and steps" }]
        : [],
      { value: "quit", label: "Quit" },
    ]);
    if (choice === "untick") {
      ticked = await untick(proposal, ticked) ?? ticked;
      draft = draftOf(proposal, { name: draft.name, ticked });
      continue;
    }
    try {
      const result = await act(choice ?? "quit", draft, proposal);
      if (typeof result === "string") return result;
      draft = result;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      print(describeError(error), "red");
    }
  }
}
