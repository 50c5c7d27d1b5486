import { type Draft, draftOf, type Proposal } from "../../drafts/draft.ts";
import { previewText } from "../../drafts/preview.ts";
import { acceptDraft, declineDraft, loadProposal } from "../../drafts/proposals.ts";
import { isKept } from "../../drafts/routine.ts";
import { declineCount } from "../../patterns/status.ts";
import type { PatternView } from "../../patterns/view.ts";
import { makeTempFolder, readTextIfExists, removeIfExists } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { plural } from "../../text/columns.ts";
import { nameFault } from "../../workflow/name.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { nameHolder, workflowPath } from "../../workflow/save.ts";
import { validateWorkflow } from "../../workflow/validator.ts";
import { askText, choose, confirm, tick } from "../ask.ts";
import { openInEditor } from "../editor.ts";
import { shortPath } from "../library_output.ts";
import { orWarn, print, screenSize } from "../output.ts";
import { draftScreen } from "./draft_screen.ts";

type Outcome = "saved" | "declined" | "later" | "quit";

/** The rows that the title and the question take from the screen. */
const QUESTION_ROWS = 11;

const ONCE_SAVED = "A workflow comes back when you next ask for its task. `mo list` shows them all.\n" +
  "Commit its file to share it. It may quote your requests, so read it first.";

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
    ...rules.map((rule) => ({ item: rule, label: `Rule: ${rule.text}` })),
    ...stages.flat().map((step, at) => ({ item: step, label: `Step ${at + 1}: ${step.id}` })),
  ];
  const kept = await tick(
    "Which should it keep?",
    items.map(({ item, label }) => ({ item: item as unknown, label, isTicked: ticked.has(item) })),
  );
  if (!kept || stages.flat().some((step) => kept.includes(step))) return kept && new Set(kept);
  print("A workflow needs at least one step.", "red");
  return undefined;
}

async function save(draft: Draft, proposal: Proposal): Promise<Outcome> {
  print(`Saved ${shortPath((await acceptDraft(draft, proposal)).path)}`, "green");
  return "saved";
}

async function decline(proposal: Proposal): Promise<Outcome> {
  const { pattern } = await declineDraft(proposal);
  if (proposal.saved) return "declined";
  const undo = `\`mo routines restore ${pattern.id}\``;
  print(
    declineCount(pattern) > 1 ? `Declined again: it stays silent until ${undo}.` : `Declined. ${undo} undoes that.`,
  );
  return "declined";
}

/** A draft, with the rules and steps that it was written from. */
interface Version {
  draft: Draft;
  ticked: Set<unknown>;
}

async function change({ draft, ticked }: Version, proposal: Proposal): Promise<Version> {
  const { name } = draft;
  const choice = await choose("Change what?", [
    // The draft is written afresh from what is ticked, which would undo an edit.
    ...draft.text === draftOf(proposal, { name, ticked }).text
      ? [{ value: "untick", label: "Which rules and steps it keeps" }]
      : [],
    ...proposal.saved ? [] : [
      { value: "rename", label: "Its name" },
      { value: "edit", label: "The file, in my editor" },
    ],
  ]);
  if (choice === "rename") return { draft: await rename(draft, proposal), ticked };
  if (choice === "edit") return { draft: await edit(draft, proposal), ticked };
  const kept = choice && await untick(proposal, ticked);
  return kept ? { draft: draftOf(proposal, { name, ticked: kept }), ticked: kept } : { draft, ticked };
}

/** Shows one draft and does what the person chooses, until they have decided or left it. */
async function reviewDraft(proposal: Proposal, position: string): Promise<Outcome> {
  const { rules, stages } = proposal.routine;
  let version: Version = { draft: draftOf(proposal), ticked: new Set([...rules.filter(isKept), ...stages.flat()]) };
  let [shown, isSeen]: [Draft | undefined, boolean] = [undefined, false];
  for (;;) {
    const { draft } = version;
    const { rows, columns } = screenSize();
    if (shown !== draft) {
      const screen = await draftScreen(shown = draft, proposal, { rows: rows - QUESTION_ROWS, columns });
      print(`\n── Workflow ${position}: ${draft.name} ──`, "bold");
      print(screen.text);
      isSeen = screen.isWhole && !proposal.saved;
    }
    const keep = { value: "save", label: proposal.saved ? "Replace my workflow with it" : "Save it" };
    const file = { value: "file", label: "Show the file, and the evidence" };
    const all = { value: "all", label: "Show every rule and step in full" };
    const choice = await choose(`What about ${draft.name}?`, [
      // Enter does not save what the person has not seen.
      ...isSeen ? [keep, file] : [proposal.saved ? file : all, keep],
      { value: "change", label: "Change it" },
      { value: "decline", label: "Decline" },
      { value: "later", label: "Leave it for later" },
    ]);
    if (choice === undefined || choice === "later") return choice ?? "quit";
    if (choice === "file" || choice === "all") {
      if (choice === "file") print(previewText(draft, proposal));
      else print((await draftScreen(draft, proposal, { rows: Infinity, columns })).text);
      isSeen = true;
    } else if (choice === "change") {
      version = await orWarn(() => change(version, proposal)) ?? version;
    } else {
      const outcome = await orWarn(() => choice === "save" ? save(draft, proposal) : decline(proposal));
      if (outcome) return outcome;
    }
  }
}

/** Puts each routine to the person as a workflow. False if they quit. */
export async function reviewWorkflows(scope: Scope, ready: PatternView[]): Promise<boolean> {
  const outcomes: Outcome[] = [];
  for (const [at, { pattern }] of ready.entries()) {
    const proposal = await loadProposal(scope, pattern.id);
    if (proposal.view.workflow && !proposal.saved) {
      print(`\nRoutine ${pattern.id} is now covered by the workflow ${proposal.view.workflow}.`);
    } else outcomes.push(await reviewDraft(proposal, `${at + 1} of ${ready.length}`));
    if (outcomes.includes("quit")) break;
  }
  const count = (kind: Outcome): number => outcomes.filter((outcome) => outcome === kind).length;
  if (outcomes.length > 0) {
    print(`\n${plural(count("saved"), "workflow")} saved, ${count("declined")} declined.`, "bold");
  }
  if (count("saved") > 0) print(ONCE_SAVED);
  return !outcomes.includes("quit");
}
