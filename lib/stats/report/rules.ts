import { oneLine } from "../../text/printable.ts";
import { describeProposals, describeRule, noteOnRules, type Quotation, type RuleDescription } from "../description.ts";
import type { Overview } from "../overview.ts";
import { SAY } from "../wording.ts";
import { badge, emptyNote, type Markup, markup, prose, userText } from "./markup.ts";

const MAX_PROPOSALS = 20;

function quotationsMarkup(quotations: Quotation[], kind: string): Markup[] {
  return quotations.map(({ lead, words }) =>
    markup`<blockquote class="${kind}"><small>${lead}</small>${words && userText(oneLine(words, 300))}</blockquote>`
  );
}

function ruleMarkup({ id, text, labels, said, facts, retyped, notes }: RuleDescription): Markup {
  return markup`<li><h3>${userText(text)} ${[id, ...labels].map((label) => badge(label))}</h3>
    ${quotationsMarkup(said, "said")}${facts.length > 0 && markup`<p class="fact">${facts.join(" ")}</p>`}
    ${quotationsMarkup(retyped, "again")}${notes.map((note) => markup`<p class="note">${prose(note)}</p>`)}</li>`;
}

/** The rules in force, then those that are proposed. */
export function rulesMarkup(overview: Overview): Markup {
  const [say, { rules, ruleWarnings }] = [SAY.rules, overview];
  const proposed = describeProposals(overview.proposals);
  const inForce = rules.length > 0
    ? markup`<ul class="card rules">${rules.map((rule) => ruleMarkup(describeRule(rule, overview)))}</ul>`
    : proposed.length === 0 && emptyNote(`${say.none} ${say.find}`);
  const lead = [...rules.length === 0 ? [say.none] : [], say.proposed(proposed.length), say.decide].join(" ");
  const note = noteOnRules(overview);
  return markup`${inForce}${note && markup`<p class="note">${note}</p>`}
    ${ruleWarnings.map((warning) => markup`<p class="finding">${prose(warning)}</p>`)}
    ${
    proposed.length > 0 && markup`<p class="lead">${prose(lead)}</p>
      <ul class="card rules proposed">${proposed.slice(0, MAX_PROPOSALS).map(ruleMarkup)}</ul>`
  }
    ${
    proposed.length > MAX_PROPOSALS && markup`<p class="note">${prose(say.more(proposed.length - MAX_PROPOSALS))}</p>`
  }`;
}
