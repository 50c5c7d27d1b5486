// What sort of thing a term is.
import { memoized } from "../../system/memo.ts";
import { englishTerm } from "../../text/vocabulary.ts";

/** A test for the terms of some English words, separated by spaces. A word with synonyms is given as its row's first. */
export function kind(list: string): (term: string) => boolean {
  const padded = ` ${list} `;
  return memoized(10_000, (term) => {
    // A term begins as its word does, so the rest of the list need not be stemmed.
    const start = ` ${term.slice(0, 3)}`;
    for (let at = padded.indexOf(start); at !== -1 && term !== ""; at = padded.indexOf(start, at + 1)) {
      if (englishTerm(padded.slice(at + 1, padded.indexOf(" ", at + 1))) === term) return true;
    }
    return false;
  });
}

/** Something that one can be told to do. */
export const isAction = kind(
  "add adjust analyze audit backup benchmark build change check cleanup close commit compare convert copy create " +
    "debug delete deploy design disable resolve draft edit enable explain export extract find fix format generate hide " +
    "implement import improve install investigate lint list merge migrate move open optimize print profile publish " +
    "pull push read rebase redesign refactor release rename replace rerun restart revert review rewrite rollback run " +
    "scan search send set ship show sort split start summary sync tag translate undo update upgrade verify write " +
    "announce bold count discuss draw increase insert mark mention put quote schedule spell turn wrap " +
    "address cut describe inspect modify patch perform prepare refresh restructure solve tell tweak",
);

/** A verb that leaves the choice of work to its object, as in "run an audit". */
export const isLightVerb = kind(
  "run rerun start perform prepare finish continue handle check find investigate analyze look",
);

export const isMaking = kind("add create draft generate write");

/** What one does about a fault, or about a thing that falls short. */
export const isMending = kind("fix resolve solve debug diagnose hunt track analyze improve increase optimize");

/** A word of so many requests that it tells none apart. */
export const isGeneric = kind(
  "add app change check code create current data edit existing file find fix function issue line list look move new " +
    "open problem project repo run set show start time update view work write continue handle result",
);

const FAULTS = "bug crash broken error exception fail unresponsive wrong incorrect throw panic segfault hang freeze";

/** Something that is wrong. To report one is to ask for help with it. */
export const isSymptom = kind(`${FAULTS} slow leak timeout lag laggy flaky stuck outdated stale vulnerable`);

/** A noun that makes the word before it a mere label, as in "deploy script" or "push notification". */
export const isArtifact = kind(
  "script button page log message history record notification flag mode key hash form template folder guideline " +
    "checklist bot comment feedback image icon tab table field date number policy meeting tool command link output " +
    "workflow process guide target preview",
);

/** A trigger's word, then words that do nearly as well in its place. */
const NEAR = [
  `bug ${FAULTS} regression glitch`,
  "broken crash unresponsive",
  "cut ship create publish",
  "fix resolve solve debug patch diagnose",
  "resolve fix solve",
  "write add create generate draft",
  "add write create",
  "create open draft raise add cut",
  "open create raise",
  "update upgrade refresh sync rewrite",
  "upgrade update",
  "dependency package library",
  "package dependency library",
  "docs readme docstring guide",
  "api endpoint",
  "endpoint api route",
  "migrate port move convert switch",
  "check verify audit scan",
  "audit check review scan",
  "scan check audit",
  "change diff commit patch branch",
  "issue problem regression",
  "problem issue",
  "slow lag laggy",
  "optimize improve tune fast",
  "improve increase raise optimize",
  "performance latency bottleneck",
  "review inspect critique",
  "security vulnerability",
  "vulnerability security",
  "publish release",
  "release publish",
  "test spec",
];

const near = new Map<string, string[]>();

export function isSameAct(own: string, asked: string): boolean {
  return own === asked || nearTerms(own).includes(asked);
}

/** The terms that may stand in for one word of a trigger. */
export function nearTerms(term: string): string[] {
  let terms = near.get(term);
  if (!terms) {
    const row = NEAR.find((row) => row.startsWith(term) && englishTerm(row.slice(0, row.indexOf(" "))) === term);
    near.set(term, terms = row?.split(" ").slice(1).map(englishTerm) ?? []);
  }
  return terms;
}
