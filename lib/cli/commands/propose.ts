import { decline } from "../../patterns/decisions.ts";
import { type Draft, draftOf, type DraftOptions, type DraftSource } from "../../patterns/draft/draft.ts";
import { backTest, previewText } from "../../patterns/draft/preview.ts";
import { refine } from "../../patterns/draft/refine.ts";
import { anyLauncher } from "../../patterns/model_call.ts";
import { acceptDraft, loadDraftSource } from "../../patterns/proposal.ts";
import { declineCount } from "../../patterns/status.ts";
import { readConfig } from "../../system/config.ts";
import { Option, positiveInteger, projectCommand, repeated, scopeOf } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { patternJson } from "../pattern_json.ts";

// The original tool gives `pattern_id` as a string in both answers, and scripts written for it expect that.

async function declinePattern({ scope, view }: DraftSource): Promise<void> {
  const { pattern, drained } = await decline(scope, view.pattern.id);
  printJson({
    declined: true,
    pattern_id: `${pattern.id}`,
    signature: view.signature,
    declined_count: declineCount(pattern),
    archived: declineCount(pattern) > 1,
    drained_invocations: drained,
  });
}

async function refinedDraft(source: DraftSource, options: DraftOptions): Promise<Draft> {
  const draft = draftOf(source, options);
  const refined = await refine(draft, source, { ...options, launcher: anyLauncher(readConfig(source.scope.home)) });
  if (!refined.ok) warn(`mo: not refined, so this is the plain draft: ${refined.cause}.`);
  return refined.ok ? refined.value : draft;
}

export default projectCommand("propose", "Preview a pattern's workflow, then accept or decline it", [
  "mo propose --pattern-id 1",
  'mo propose --pattern-id 1 --yes --name ship-it --trigger "ship it"',
])
  .requiredOption("--pattern-id <id>", "the pattern", positiveInteger)
  .addOption(new Option("--yes", "write the workflow").conflicts("no"))
  .option("--no", "decline the pattern")
  .option("--name <name>", "the workflow's name")
  .option("--trigger <phrase>", "a trigger, in place of the learned ones; may be repeated", repeated)
  .option("--global", "write it to your own library, for every project")
  .option("--no-examples", "keep your whole prompts out of the file")
  .option("--refine", "have a model polish the name, triggers and prompts; this makes one call on your login")
  .action(async (options) => {
    const source = await loadDraftSource(scopeOf(options), options.patternId);
    if (options.no) return declinePattern(source);
    const draftOptions = { ...options, triggers: options.trigger };
    const draft = options.refine ? await refinedDraft(source, draftOptions) : draftOf(source, draftOptions);
    if (options.refine && options.yes) warn(previewText(draft, source));
    const { id } = source.view.pattern;
    if (options.yes) {
      const { path, drained } = await acceptDraft(draft, source);
      return printJson({
        autonomous: true,
        workflow_path: path,
        pattern_id: `${id}`,
        warning: draft.file.examples
          ? "The file quotes your prompts under `examples`. Read it before you share it."
          : "",
        drained_invocations: drained,
      });
    }
    if (options.json) {
      const { own, others, overlaps } = backTest(draft, source);
      const found = { would_match: own, would_also_match: others, overlaps: overlaps.map(({ name }) => name) };
      return printJson({ ...patternJson(source.view), workflow_path: draft.path, yaml: draft.text, ...found });
    }
    print(previewText(draft, source));
    print("\nNothing has been written. Add --yes to save it, or --no to decline.", "bold");
  });
