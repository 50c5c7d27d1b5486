import { byFrequency } from "../../patterns/majority.ts";
import { shortHash } from "../../system/hash.ts";
import { oneLine } from "../../text/printable.ts";
import { words } from "../../text/words.ts";
import { type IndexEntry, indexEntry } from "../../workflow/index/entry.ts";
import type { LibraryEntry } from "../../workflow/library.ts";
import { matchPrompt } from "../../workflow/matching/matcher.ts";
import { SAY } from "../wording.ts";
import { disableFix, type EditFix, editFix, type HealthFinding } from "./finding.ts";
import { matcherFor, wordingEdits } from "./wording_edits.ts";

const MAX_PROBES = 10;
const MAX_RIVALS = 20;

type Contender = IndexEntry & { entry: LibraryEntry };

/** Which workflow a text brings up. Only those that share most words with it are scored, so a large library stays quick. */
function refereeOf(entries: LibraryEntry[]): (text: string, own: LibraryEntry) => LibraryEntry | undefined {
  const holders = new Map<string, LibraryEntry[]>();
  const compiled = new Map<LibraryEntry, Contender>();
  for (const entry of entries) {
    for (
      const term of new Set([...entry.workflow.triggers, ...entry.workflow.examples].flatMap((text) => words(text)))
    ) {
      if (!holders.get(term)?.push(entry)) holders.set(term, [entry]);
    }
  }
  const contender = (entry: LibraryEntry): Contender => {
    const known = compiled.get(entry) ?? { ...indexEntry(entry), entry };
    compiled.set(entry, known);
    return known;
  };
  return (text, own) => {
    const rivals = byFrequency([...new Set(words(text))].flatMap((term) => holders.get(term) ?? []))
      .map(([entry]) => entry).filter((entry) => entry !== own).slice(0, MAX_RIVALS);
    return rivals.length === 0 ? own : matchPrompt(text, [own, ...rivals].map(contender)).best?.entry.entry;
  };
}

/** Takes from a workflow the triggers by which it claims these texts. One of its triggers must remain. */
function giveUp(entry: LibraryEntry, texts: string[], to: LibraryEntry): EditFix[] {
  const { triggers } = entry.workflow;
  const claims = triggers.filter((trigger) => texts.some((text) => words(text).join() === words(trigger).join()));
  const kept = { triggers: triggers.filter((trigger) => !claims.includes(trigger)) };
  if (!texts.every(matcherFor(to))) return [];
  return editFix(
    entry,
    SAY.health.giveUp(claims, to.name, entry.name),
    wordingEdits(entry, kept),
  );
}

/**
 * Pairs of the user's workflows in which one wins a trigger of the other's, or half its examples. A narrow trigger
 * beside a broad one is no overlap, since each wins its own requests, and a starter is meant to be outranked.
 */
export function findOverlaps(library: LibraryEntry[]): HealthFinding[] {
  const entries = library.filter(({ source, workflow }) => source !== "built-in" && !workflow.always);
  const winnerOf = refereeOf(entries);
  const findings = new Map<string, HealthFinding>();
  for (const entry of entries) {
    const [triggers, examples] = [
      entry.workflow.triggers.slice(0, MAX_PROBES),
      entry.workflow.examples.slice(-MAX_PROBES),
    ];
    const winners = new Map([...triggers, ...examples].map((text) => [text, winnerOf(text, entry)]));
    for (const winner of new Set(winners.values())) {
      if (!winner || winner === entry) continue;
      const lostOf = (texts: string[]): string[] => texts.filter((text) => winners.get(text) === winner);
      const pair = [entry.name, winner.name].sort().join(" ");
      const lost = lostOf(triggers).length > 0 ? lostOf(triggers) : lostOf(examples);
      const isMuch = lostOf(triggers).length > 0 || lost.length >= Math.max(2, examples.length / 2);
      if (!isMuch || findings.has(pair)) continue;
      const what = lostOf(triggers).length > 0 ? "trigger" : "example";
      findings.set(pair, {
        kind: "overlapping",
        entry,
        key: `overlapping ${entry.name} ${winner.name} ${shortHash(lost.join("\n"))}`,
        summary: SAY.health.overlapping(winner.name, lost.length, what),
        evidence: lost.slice(0, 3).map((text) => oneLine(text, 100)),
        fixes:
          () => [...giveUp(entry, lost, winner), ...giveUp(winner, lost, entry), disableFix(entry), disableFix(winner)],
      });
    }
  }
  return [...findings.values()];
}
