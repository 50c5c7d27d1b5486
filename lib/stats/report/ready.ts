import type { Invocation } from "../../memory/mod.ts";
import type { PatternView } from "../../patterns/view.ts";
import { plural } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { briefSignature } from "../../turns/signature.ts";
import { SAY } from "../wording.ts";
import { badge, day, emptyNote, type Markup, markup, prose, userText } from "./markup.ts";

const SHOWN_TURNS = 3;
const FOLDED_TURNS = 30;
const MAX_PATTERNS = 40;

function turnMarkup({ timestamp, prompt, intent, family, signature }: Invocation): Markup {
  return markup`<li>${day(timestamp)}<span>${userText(oneLine(prompt || intent || family || "", 140))}
    <small>${oneLine(briefSignature(signature), 90)}</small></span></li>`;
}

function cardMarkup({ pattern, family, count, invocations }: PatternView): Markup {
  const latest = invocations.slice(-SHOWN_TURNS - FOLDED_TURNS).reverse().map(turnMarkup);
  const folded = latest.slice(SHOWN_TURNS);
  return markup`<article class="card pattern"><h3>${userText(family)} ${badge(plural(count, "turn"), "ready")}</h3>
    <ul class="turns">${latest.slice(0, SHOWN_TURNS)}</ul>
    ${
    folded.length > 0 &&
    markup`<details><summary>${
      SAY.report.earlierTurns(folded.length)
    }</summary><ul class="turns">${folded}</ul></details>`
  }
    <p class="next"><code>mo propose --pattern-id ${pattern.id}</code></p></article>`;
}

/** The ready patterns, each with the turns that it was seen in. */
export function readyMarkup(ready: PatternView[]): Markup {
  if (ready.length === 0) return emptyNote(SAY.report.noneReady);
  const shown = ready.slice(0, MAX_PATTERNS);
  return markup`<p class="lead">${prose(SAY.report.ready(ready.length - shown.length))}</p>
    <div class="cards">${shown.map(cardMarkup)}</div>`;
}
