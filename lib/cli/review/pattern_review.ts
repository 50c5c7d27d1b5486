import { decline } from "../../patterns/decisions.ts";
import { type Draft, draftOf, type DraftSource } from "../../patterns/draft/draft.ts";
import { previewText } from "../../patterns/draft/preview.ts";
import { acceptDraft } from "../../patterns/proposal.ts";
import { declineCount } from "../../patterns/status.ts";
import { describeError, UserError } from "../../system/errors.ts";
import { readTextIfExists, removeIfExists } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { nameFault } from "../../workflow/name.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { nameHolder, workflowPath } from "../../workflow/save.ts";
import { validateWorkflow } from "../../workflow/validator.ts";
import { askText, choose, confirm } from "../ask.ts";
import { openInEditor } from "../editor.ts";
import { print } from "../output.ts";

export type ReviewOutcome = "accepted" | "declined" | "later" | "quit";

/** The draft with this text, if that is a valid workflow. */
function withText(draft: Draft, text: string, { scope }: DraftSource): Draft | string {
  const { workflow, problems } = validateWorkflow(text, draft.path);
  if (!workflow) return summariseErrors(problems);
  return { ...draft, file: workflow, text, path: workflowPath(scope, workflow.name, draft) };
}

async function rename(draft: Draft, source: DraftSource): Promise<Draft> {
  const fault = (name: string): string | undefined => {
    const reason = nameFault(name) ?? (nameHolder(source.scope, name, draft) && "a workflow already has it");
    return reason && `Cannot use that name: ${reason}.`;
  };
  const name = await askText("New name", fault);
  // The text is changed in place, so that earlier edits and comments stay.
  const renamed = name && withText(draft, draft.text.replace(/^name:.*$/m, `name: ${name}`), source);
  return typeof renamed === "object" ? renamed : draft;
}

async function edit(draft: Draft, source: DraftSource): Promise<Draft> {
  const folder = Deno.makeTempDirSync({ prefix: "mo-draft-" });
  const path = join(folder, `${draft.file.name}.yaml`);
  Deno.writeTextFileSync(path, draft.text);
  for (;;) {
    await openInEditor(path);
    const edited = withText(draft, readTextIfExists(path) ?? "", source);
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

async function act(choice: string, draft: Draft, source: DraftSource): Promise<Draft | ReviewOutcome> {
  switch (choice) {
    case "accept":
      print(`Saved ${(await acceptDraft(draft, source)).path}`, "green");
      return "accepted";
    case "rename":
      return rename(draft, source);
    case "edit":
      return edit(draft, source);
    case "decline": {
      const { pattern } = await decline(source.scope, source.view.pattern.id);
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
export async function reviewPattern(source: DraftSource): Promise<ReviewOutcome> {
  let draft = draftOf(source);
  for (let shown: Draft | undefined;;) {
    if (shown !== draft) print(`${previewText(shown = draft, source)}\n`);
    const choice = await choose(`What about ${draft.file.name}?`, [
      { value: "accept", label: "Accept: save it as a workflow" },
      { value: "rename", label: "Rename it" },
      { value: "edit", label: "Edit the YAML" },
      { value: "decline", label: "Decline" },
      { value: "later", label: "Leave it for later" },
      { value: "quit", label: "Quit" },
    ]);
    try {
      const result = await act(choice ?? "quit", draft, source);
      if (typeof result === "string") return result;
      draft = result;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      print(describeError(error), "red");
    }
  }
}
