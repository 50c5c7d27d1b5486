import { readPolicy } from "../../projects/policy.ts";
import { describeError, EXIT, usageError, UserError } from "../../system/errors.ts";
import { moHome } from "../../system/home.ts";
import { indexEntries } from "../../workflow/index/entry.ts";
import { type Library, loadFolder, loadLibrary } from "../../workflow/library.ts";
import {
  type Candidate,
  explainMatch,
  type MatchEntry,
  matchPrompt,
  offerable,
} from "../../workflow/matching/matcher.ts";
import { tierOf } from "../../workflow/matching/tier.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { printJson, warn } from "../output.ts";

function describe({ entry, score, reason }: Candidate<MatchEntry>): Record<string, unknown> {
  return { name: entry.name, score, meta_priority: entry.priority, path: entry.path, source: entry.source, reason };
}

function explain(text: string, library: Library, entries: MatchEntry[]): Record<string, unknown>[] {
  const scored = explainMatch(text, entries).map((row) => ({
    ...describe(row),
    outcome: row.outcome,
    verdict: row.verdict,
  }));
  const inert = library.entries.filter(({ trusted, enabled }) => !trusted || !enabled)
    .map(({ name, path, source, trusted }) => ({
      ...{ name, path, source, outcome: "skipped" },
      verdict: trusted ? "disabled; see `mo enable`" : "not trusted; see `mo trust`",
    }));
  return [...scored, ...inert];
}

/** The library of a folder, or why there is none: that is an answer in JSON too. */
function tryFolder(dir: string): Library | string {
  try {
    return loadFolder(dir);
  } catch (error) {
    if (error instanceof UserError) return describeError(error);
    throw error;
  }
}

export default projectCommand("match", "Show which workflow a request would bring up", [
  'mo match "fix the login bug"',
  'mo match "do not review it yet" --explain',
])
  .argument("[text...]", "the request")
  .option("--text <text>", "the same, as a flag")
  .option("--workflows-dir <dir>", "use this folder in place of the library")
  .option("--explain", "say why each workflow won or lost")
  .action((words, options) => {
    const { text = words.join(" "), workflowsDir } = options;
    if ((options.text === undefined) === (words.length === 0)) {
      throw usageError("Cannot match: give one request", 'Put it in quotes, as in `mo match "fix the login bug"`.');
    }
    const { tier } = tierOf(text);
    const library = workflowsDir === undefined ? loadLibrary(scopeOf(options)) : tryFolder(workflowsDir);
    if (typeof library === "string") {
      setExitCode(EXIT.refused);
      return printJson({ matched: null, tier, error: library });
    }
    for (const { path, problems } of library.broken) warn(`Skipped "${path}": ${summariseErrors(problems)}`);
    const { config } = readPolicy(moHome());
    const entries = offerable(indexEntries(library.entries), config);
    const { best, candidates } = matchPrompt(text, entries);
    const always = entries.filter((entry) => entry.always).map(({ name }) => name);
    if (!best) setExitCode(EXIT.refused);
    printJson({
      matched: best?.entry.name ?? null,
      ...best && { matched_path: best.entry.path, score: best.score, meta_priority: best.entry.priority },
      tier,
      candidates: candidates.map(describe),
      ...always.length > 0 && { always },
      ...options.explain && { explanation: explain(text, library, entries) },
    });
  });
