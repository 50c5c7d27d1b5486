import { changeIn, type Figures, type Measure, MEASURES, type Sample } from "../figures.ts";
import { caveatsOf, describeChange, formatMeasure, MEASURE_NAMES, whyNotCompared } from "../wording.ts";
import { badge, type Markup, markup } from "./markup.ts";

const MAX_DOTS = 60;

/** A bar up to the median and a dot for each of the latest turns, so that the spread is seen with it. */
function strip(side: string, sample: Sample, measure: Measure, largest: number): Markup {
  const at = (value: number): Markup => markup`${100 * value / (largest || 1)}%`;
  const median = sample.median?.[measure];
  return markup`<div class="strip ${side}"><span>${side}</span><svg height="14" aria-hidden="true">
    <rect width="${at(median ?? 0)}" y="1" height="12" rx="2"/>
    ${sample.efforts.slice(-MAX_DOTS).map((effort) => markup`<circle cx="${at(effort[measure])}" cy="7" r="2.5"/>`)}
    </svg><b>${formatMeasure(measure, median)}</b></div>`;
}

/** Each measure before and after, with the sample sizes and whatever keeps them from being compared. */
export function comparisonMarkup(figures: Figures): Markup {
  const sides = Object.entries({ before: figures.before, after: figures.after })
    .flatMap(([side, sample]) => sample?.median ? [{ side, sample }] : []);
  const blocks = MEASURES.map((measure) => {
    const values = sides.flatMap(({ sample }) => [sample.median, ...sample.efforts.slice(-MAX_DOTS)]);
    const largest = Math.max(...values.map((effort) => effort?.[measure] ?? 0));
    const change = changeIn(figures, measure);
    const described = change === undefined ? undefined : describeChange(change);
    return markup`<div><dt>${MEASURE_NAMES[measure]} ${described && badge(described.text, described.tone)}</dt>
      <dd>${sides.map(({ side, sample }) => strip(side, sample, measure, largest))}</dd></div>`;
  });
  const sizes = sides.map(({ side, sample }) => `n = ${sample.efforts.length} ${side}`).join(", ");
  const notes = [figures.starts > 0 ? whyNotCompared(figures) : "Not started yet.", ...caveatsOf(figures)];
  return markup`${
    sides.length > 0 && markup`<h4>Median per turn <small>${sizes}</small></h4><dl class="measures">${blocks}</dl>`
  }
    ${notes.map((note) => note && markup`<p class="note">${note}</p>`)}`;
}
