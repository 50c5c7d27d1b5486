// What a model is told of the rules and the user's own workflows: all of them at first, and from then on only what has changed.
import { byteLength } from "../text/bytes.ts";
import { defused, oneLine } from "../text/printable.ts";
import { BRIEFING_TAG } from "../turns/tags.ts";
import type { RuleScope, SavedRule } from "./rule.ts";

export const MAX_BRIEFING_BYTES = 6000;

/** What a conversation holds already. */
export interface Briefed {
  /** The text of each rule, by its id. */
  rules: Record<string, string>;
  /** The line of each workflow, by its name. */
  workflows?: Record<string, string>;
  /** Whether it has been asked to point out lasting wishes. */
  isAsked: boolean;
}

export const UNBRIEFED: Briefed = { rules: {}, isAsked: false };

const OPENING =
  "The user's standing rules. Keep each wherever it applies, without remarking on it. What the user asks " +
  "for now wins over a rule. If two clash, this project's beats the team's, which beats a general one, and then the " +
  "later one wins.";

const HEADINGS: Record<RuleScope, string> = { user: "General:", shared: "The team's:", project: "This project's:" };

const WITHDRAWN = "No longer a rule:";

const workflowsOpening = (command: string): string =>
  "The user's own workflows, which win over a starter. Each time a request is for one of these tasks, in any words, " +
  `first run \`${command}\` and follow what it prints, unless that very one came with the request. ` +
  "Read none for other requests.";

const WORKFLOW_WITHDRAWN = "No longer offered as a workflow:";

export const RULE_REQUEST =
  "If the user plainly says how they want you to work from now on, beyond the task at hand, " +
  "and it is no rule yet, end your reply with the line `mo remember: SENTENCE`, one for each such wish.";

const REQUEST_DETAIL =
  "SENTENCE is a short order in their language, which holds its own condition and goes no further " +
  "than they did. They are then asked whether to keep it, so do not save it yourself or call it saved. " +
  "Write no such line for a wish about this one task, or for anything that the user did not say.";

/** Where mo's own question would not be shown. */
const ANSWER_HINT = 'Below it, tell them in a few words to type "mo yes" to keep it.';

export interface ListedWorkflow {
  name: string;
  description: string;
  samples: string[];
}

export interface BriefingOptions {
  /** The user's own workflows, the nearest first, and the command that prints the offer of one called NAME. */
  library?: { workflows: ListedWorkflow[]; command: string } | undefined;
  /** Set to ask the model for the user's lasting wishes. */
  request?: { hidesNotices: boolean } | undefined;
  /** The bytes that there is room for just now. What is left over goes in a later one. */
  room?: number;
}

export const ruleLine = ({ text }: Pick<SavedRule, "text">): string => `- ${defused(text)}`;

export function workflowLine({ name, description, samples }: ListedWorkflow): string {
  const quoted = samples.map((sample) => `"${oneLine(sample, 80)}"`).join(", ");
  return defused(`- ${name}: ${oneLine(description, 320)}${quoted && ` (e.g. ${quoted})`}`);
}

/** All that a briefing holds besides its rules and workflows. */
const FRAME_BYTES = 2 * BRIEFING_TAG.length + 20 +
  [OPENING, ...Object.values(HEADINGS), RULE_REQUEST, REQUEST_DETAIL, ANSWER_HINT].join("\n").length;

/** The rules that a briefing has room for, in their order. The strongest get it first. */
function rulesThatFit(rules: SavedRule[]): SavedRule[] {
  let room = MAX_BRIEFING_BYTES - FRAME_BYTES;
  if (rules.reduce((most, { text }) => most + 3 * text.length + 3, 0) <= room) return rules;
  return rules.toReversed().filter((rule) => {
    const size = byteLength(ruleLine(rule)) + 1;
    return size <= room && (room -= size) >= 0;
  }).reverse();
}

export function rulesLeftOut(rules: SavedRule[]): SavedRule[] {
  const fitting = rulesThatFit(rules);
  return rules.filter((rule) => !fitting.includes(rule));
}

/** The name and line of each workflow that there is room for beside the rules. The others are not even read. */
function workflowsThatFit(rules: SavedRule[], library: BriefingOptions["library"]): [string, string][] {
  if (!library?.workflows.length) return [];
  let room = MAX_BRIEFING_BYTES - FRAME_BYTES -
    byteLength([...rules.map(ruleLine), workflowsOpening(library.command)].join("\n"));
  const fitting: [string, string][] = [];
  for (const workflow of library.workflows) {
    const line = workflowLine(workflow);
    if ((room -= byteLength(line) + 1) < 0) break;
    fitting.push([workflow.name, line]);
  }
  return fitting;
}

/** What a conversation has yet to hear. Each pair is an id or a name, and the text that goes with it. */
interface News {
  added: SavedRule[];
  withdrawn: [string, string][];
  listed: [string, string][];
  unlisted: string[];
  request: BriefingOptions["request"];
}

function render({ added, withdrawn, listed, unlisted, request }: News, command = ""): string {
  const lines = [
    added.length > 0 && OPENING,
    ...added.flatMap((rule, at) => [rule.scope !== added[at - 1]?.scope && HEADINGS[rule.scope], ruleLine(rule)]),
    ...withdrawn.map(([, text]) => `${WITHDRAWN} ${defused(text)}`),
    listed.length > 0 && workflowsOpening(command),
    ...listed.map(([, line]) => line),
    unlisted.length > 0 && `${WORKFLOW_WITHDRAWN} ${defused(unlisted.join(", "))}`,
    request && [RULE_REQUEST, REQUEST_DETAIL, ...request.hidesNotices ? [ANSWER_HINT] : []].join(" "),
  ].filter(Boolean);
  return lines.length > 0 ? `<${BRIEFING_TAG}>\n${lines.join("\n")}\n</${BRIEFING_TAG}>` : "";
}

function afterHearing(had: Briefed, { added, withdrawn, listed, unlisted, request }: News): Briefed {
  const rules = { ...had.rules, ...Object.fromEntries(added.map(({ id, text }) => [id, text])) };
  const workflows = { ...had.workflows, ...Object.fromEntries(listed) };
  for (const [id] of withdrawn) delete rules[id];
  for (const name of unlisted) delete workflows[name];
  return { rules, workflows, isAsked: had.isAsked || request !== undefined };
}

/** What a conversation has not had, which may be nothing, and what it holds once it has that. */
export function briefingFor(
  rules: SavedRule[],
  had: Briefed,
  { library, request, room = Infinity }: BriefingOptions = {},
): { text: string; briefed: Briefed } {
  const fitting = rulesThatFit(rules);
  const news: News = {
    added: fitting.filter(({ id }) => !(id in had.rules)),
    withdrawn: Object.entries(had.rules).filter(([id]) => !rules.some((rule) => rule.id === id)),
    listed: workflowsThatFit(fitting, library).filter(([name, line]) => had.workflows?.[name] !== line),
    unlisted: Object.keys(had.workflows ?? {}).filter((name) => library?.workflows.every((one) => one.name !== name)),
    request: had.isAsked ? undefined : request,
  };
  for (;;) {
    const text = render(news, library?.command);
    if (!text) return { text, briefed: had };
    if (byteLength(text) <= Math.min(room, MAX_BRIEFING_BYTES)) return { text, briefed: afterHearing(had, news) };
    if (news.request) news.request = undefined;
    else [news.listed, news.unlisted, news.added, news.withdrawn].find(({ length }) => length > 0)?.pop();
  }
}
