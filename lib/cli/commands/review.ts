import { loadDraftSource, viewContext, withMemory } from "../../patterns/proposal.ts";
import { type PatternView, readyViews } from "../../patterns/view.ts";
import { EXIT } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { isInteractive, print, printJson } from "../output.ts";
import { patternJson } from "../pattern_json.ts";
import { type ReviewOutcome, reviewPattern } from "../review/pattern_review.ts";

function listForLater(ready: PatternView[]): void {
  print(formatColumns(ready.map(({ pattern, family, count }) => [`${pattern.id}`, family, plural(count, "turn")])));
  print("`mo review` needs a terminal. Without one: mo propose --pattern-id ID [--yes | --no]");
  setExitCode(EXIT.waiting);
}

async function walk(scope: Scope, ready: PatternView[]): Promise<void> {
  const outcomes: ReviewOutcome[] = [];
  for (const [at, { pattern }] of ready.entries()) {
    const source = await loadDraftSource(scope, pattern.id);
    print(`\n── ${at + 1} of ${ready.length} ──`, "bold");
    if (source.view.workflow) {
      print(`Pattern ${pattern.id} is now covered by ${source.view.workflow}.`);
      continue;
    }
    const outcome = await reviewPattern(source);
    if (outcome === "quit") break;
    outcomes.push(outcome);
  }
  const count = (kind: ReviewOutcome): number => outcomes.filter((outcome) => outcome === kind).length;
  print(`\n${count("accepted")} accepted, ${count("declined")} declined.`, "bold");
  if (count("accepted") > 0) print("A workflow is offered when you next ask for its task. `mo list` shows them all.");
}

export default projectCommand("review", "Walk through the ready patterns: accept, rename, edit or decline each", [
  "mo review",
])
  .action(async (options) => {
    const scope = scopeOf(options);
    const ready = await withMemory(scope, (memory) => readyViews(memory, viewContext(scope)));
    if (options.json) return printJson({ patterns: ready.map(patternJson) });
    if (ready.length === 0) {
      return print("No pattern is ready in this project. `mo scan` learns from past conversations.");
    }
    if (isInteractive()) await walk(scope, ready);
    else listForLater(ready);
  });
