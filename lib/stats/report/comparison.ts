import { changeIn, type Figures, type Measure, MEASURES, medianOf, type Sample, sidesOf } from "../figures.ts";
import { describeChange, formatMeasure, MEASURE_NAMES, notesOn } from "../wording.ts";
import { badge, type Markup, markup } from "./markup.ts";

const MAX_DOTS = 60;

/** A bar up to the median and a dot for each of the latest turns, so that the spread is seen with it. */
function strip(side: string, sample: Sample, measure: Measure, largest: number): Markup {
  const at = (value: number): Markup => markup`${100 * value / (largest || 1)}%`;
  const median = medianOf(sample, measure);
  return markup`<div class="strip ${side}"><span>${side}</span><svg height="14" aria-hidden="true">
    <rect width="${at(median ?? 0)}" y="1" height="12" rx="2"/>
    ${sample.values[measure].slice(-MAX_DOTS).map((value) => markup`<circle cx="${at(value)}" cy="7" r="2.5"/>`)}
    </svg><b>${formatMeasure(measure, median)}</b></div>`;
}

/** Each measure before and after, with the sample sizes and whatever keeps them from being compared. */
export function comparisonMarkup(figures: Figures): Markup {
  const sides = sidesOf(figures);
  const blocks = MEASURES.map((measure) => {
    const largest = Math.max(
      ...sides.flatMap(({ sample }) => [medianOf(sample, measure) ?? 0, ...sample.values[measure].slice(-MAX_DOTS)]),
    );
    const change = changeIn(figures, measure);
    const described = change === undefined ? undefined : describeChange(change);
    return markup`<div><dt>${MEASURE_NAMES[measure]} ${described && badge(described.text, described.tone)}</dt>
      <dd>${sides.map(({ side, sample }) => strip(side, sample, measure, largest))}</dd></div>`;
  });
  const sizes = sides.map(({ side, sample }) => `n = ${sample.size} ${side}`).join(", ");
  return markup`${
    sides.length > 0 && markup`<h4>Median per turn <small>${sizes}</small></h4><dl class="measures">${blocks}</dl>`
  }
    ${notesOn(figures).map((note) => markup`<p class="note">${note}</p>`)}`;
}
