// What sort of thing a term is. The lists are plain words, turned into terms when first needed.
import { englishTerm } from "../../text/vocabulary.ts";

/** A test for the terms of some plain English words, separated by spaces. */
export function kind(list: string): (term: string) => boolean {
  let terms: Set<string> | undefined;
  return (term) => (terms ??= new Set(list.split(" ").map(englishTerm))).has(term);
}

/** Something that one can be told to do. */
export const isAction = kind(
  "add adjust analyze audit backup benchmark build change check cleanup close commit compare convert copy create " +
    "debug delete deploy design disable resolve draft draw edit enable explain export extract find fix format generate hide " +
    "implement import improve install investigate lint list merge migrate move open optimize print profile publish " +
    "pull push read rebase redesign refactor release rename replace rerun restart revert review rewrite rollback run " +
    "scan search send set ship show sort split start summary sync tag translate undo update upgrade verify write",
);

/** A verb that leaves the choice of work to its object, as in "run an audit". */
export const isLightVerb = kind("run rerun start check find investigate analyze verify");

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
    "checklist bot comment feedback image icon tab table field date number policy meeting tool command link output",
);

/** A trigger's word, then words that do nearly as well in its place. */
const NEAR = [
  `bug ${FAULTS} regression glitch`,
  "broken crash unresponsive",
  "fix resolve solve debug patch diagnose",
  "resolve fix solve",
  "write add create generate draft",
  "add write create",
  "create open draft raise add",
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
  "optimize improve tune",
  "publish release",
  "release publish",
  "test spec",
];

let near: Map<string, string[]> | undefined;

/** The terms that may stand in for one word of a trigger. */
export function nearTerms(term: string): string[] {
  near ??= new Map(NEAR.map((row) => row.split(" ").map(englishTerm)).map((row) => [row[0] ?? "", row.slice(1)]));
  return near.get(term) ?? [];
}
