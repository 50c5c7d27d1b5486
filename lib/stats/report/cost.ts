import { describeChange, describeCost, formatMeasure, isMeasured, notesOnMedians } from "../description.ts";
import { changeIn, type Figures, type Measure, type Measurements, MEASURES, medianOf, sidesOf } from "../figures.ts";
import type { Overview } from "../overview.ts";
import { SAY } from "../wording.ts";
import { badge, type Markup, markup, prose, userText } from "./markup.ts";

const MAX_DOTS = 60;

/** A bar up to the median and a dot for each of the latest turns, so that the spread is seen with it. */
function strip(side: string, sample: Measurements, measure: Measure, largest: number): Markup {
  const at = (value: number): Markup => markup`${100 * value / (largest || 1)}%`;
  const median = medianOf(sample, measure);
  return markup`<div class="strip ${side}"><span>${side}</span><svg height="14" aria-hidden="true">
    <rect width="${at(median ?? 0)}" y="1" height="12" rx="2"/>
    ${sample.values[measure].slice(-MAX_DOTS).map((value) => markup`<circle cx="${at(value)}" cy="7" r="2.5"/>`)}
    </svg><b>${formatMeasure(measure, median)}</b></div>`;
}

function mediansMarkup(figures: Figures): Markup {
  const sides = sidesOf(figures);
  const blocks = MEASURES.map((measure) => {
    const largest = Math.max(
      ...sides.flatMap(({ sample }) => [medianOf(sample, measure) ?? 0, ...sample.values[measure].slice(-MAX_DOTS)]),
    );
    const change = changeIn(figures, measure);
    const described = change === undefined ? undefined : describeChange(change);
    return markup`<div><dt>${SAY.cost.measures[measure]} ${described && badge(described.text, described.tone)}</dt>
      <dd>${sides.map(({ side, sample }) => strip(side, sample, measure, largest))}</dd></div>`;
  });
  const sizes = sides.map(({ side, sample }) => `n = ${sample.size} ${side}`).join(", ");
  return markup`<small>${SAY.cost.median}, ${sizes}</small><dl class="measures">${blocks}</dl>`;
}

function cardMarkup(figures: Figures): Markup {
  return markup`<article class="card"><h3>${userText(figures.activity.name)}</h3>
    ${figures.after.size > 0 && mediansMarkup(figures)}
    ${notesOnMedians(figures).map((note) => markup`<p class="note">${note}</p>`)}</article>`;
}

/** What mo has added, and each workflow's turns before and after. False if there is nothing to show. */
export function costMarkup(overview: Overview): Markup | false {
  const [lines, measured] = [describeCost(overview), overview.figures.filter(isMeasured)];
  const notes = [
    ...measured.some(({ after }) => after.size > 0) ? [SAY.report.howToRead] : [],
    ...measured.some(({ comparison }) => comparison === "compared") ? [SAY.cost.method] : [],
  ];
  return lines.length + measured.length > 0 && markup`${lines.map((line) => markup`<p class="fact">${prose(line)}</p>`)}
    <div class="cards">${measured.map(cardMarkup)}</div><p class="note">${notes.join(" ")}</p>`;
}
