import { oneLine } from "../../text/printable.ts";
import { actorOf, mergeRoutes, stepSummary } from "../../workflow/step_labels.ts";
import type { Step, Workflow } from "../../workflow/workflow.ts";
import {
  caughtAndCost,
  describeChange,
  describeRule,
  formatMeasure,
  labelsOf,
  notesOn,
  otherOutcomes,
} from "../description.ts";
import {
  changeIn,
  type Figures,
  isWorthListing,
  type Measure,
  type Measurements,
  MEASURES,
  medianOf,
  sidesOf,
} from "../figures.ts";
import { SAY } from "../wording.ts";
import { dagMarkup, MAX_DRAWN_STEPS } from "./dag.ts";
import { badge, emptyNote, type Markup, markup, userText } from "./markup.ts";

const MAX_TRIGGERS = 8;
const MAX_DOTS = 60;

function stepMarkup(step: Step): Markup {
  const links = [
    actorOf(step),
    step.depends_on.length > 0 && SAY.report.after(step.depends_on),
    ..."route" in step ? mergeRoutes(step.route).map(({ when, to }) => SAY.report.route(when, to)) : [],
    step.on_failure && SAY.report.fallsBackTo(step.on_failure),
  ].filter(Boolean);
  return markup`<li><b>${step.id}</b> ${userText(stepSummary(step, 200))}<small>${links.join(" · ")}</small></li>`;
}

function stepsMarkup(workflow: Workflow): Markup {
  const { steps } = workflow.composition;
  return markup`<div class="steps">${
    steps.length <= MAX_DRAWN_STEPS ? dagMarkup(workflow) : emptyNote(SAY.report.tooManySteps)
  }
    <details><summary>${SAY.report.stepsAsText(steps.length)}</summary><ol>${
    steps.map(stepMarkup)
  }</ol></details></div>`;
}

function usageMarkup(figures: Figures): Markup {
  const { offers, taken, starts, outcomes } = figures;
  const counts = [
    ...Object.entries({ offers, taken, starts, completed: outcomes.succeeded }),
    ...otherOutcomes(figures),
  ];
  return markup`<dl class="usage">${counts.map(([name, n]) => markup`<div><dt>${name}</dt><dd>${n}</dd></div>`)}</dl>`;
}

/** A bar up to the median and a dot for each of the latest turns, so that the spread is seen with it. */
function strip(side: string, sample: Measurements, measure: Measure, largest: number): Markup {
  const at = (value: number): Markup => markup`${100 * value / (largest || 1)}%`;
  const median = medianOf(sample, measure);
  return markup`<div class="strip ${side}"><span>${side}</span><svg height="14" aria-hidden="true">
    <rect width="${at(median ?? 0)}" y="1" height="12" rx="2"/>
    ${sample.values[measure].slice(-MAX_DOTS).map((value) => markup`<circle cx="${at(value)}" cy="7" r="2.5"/>`)}
    </svg><b>${formatMeasure(measure, median)}</b></div>`;
}

/** Each measure before and after, with the sample sizes and whatever keeps them from being compared. */
function comparisonMarkup(figures: Figures): Markup {
  const sides = sidesOf(figures);
  const blocks = MEASURES.map((measure) => {
    const largest = Math.max(
      ...sides.flatMap(({ sample }) => [medianOf(sample, measure) ?? 0, ...sample.values[measure].slice(-MAX_DOTS)]),
    );
    const change = changeIn(figures, measure);
    const described = change === undefined ? undefined : describeChange(change);
    return markup`<div><dt>${SAY.figures.measures[measure]} ${described && badge(described.text, described.tone)}</dt>
      <dd>${sides.map(({ side, sample }) => strip(side, sample, measure, largest))}</dd></div>`;
  });
  const sizes = sides.map(({ side, sample }) => `n = ${sample.size} ${side}`).join(", ");
  return markup`${
    sides.length > 0 &&
    markup`<h4>${SAY.figures.median} <small>${sizes}</small></h4><dl class="measures">${blocks}</dl>`
  }
    ${notesOn(figures).map((note) => markup`<p class="note">${note}</p>`)}`;
}

function gainsMarkup(figures: Figures): Markup {
  const rules = figures.rules.map((rule) =>
    markup`<li>${userText(oneLine(rule.text, 200))}<small>${describeRule(rule)}</small></li>`
  );
  return markup`${rules.length > 0 && markup`<h4>${SAY.report.rules}</h4><ul class="rules">${rules}</ul>`}
    ${caughtAndCost(figures).map((line) => markup`<p class="fact">${line}</p>`)}`;
}

function cardMarkup(figures: Figures): Markup {
  const { name, entry } = figures.activity;
  const triggers = entry?.workflow.triggers.slice(0, MAX_TRIGGERS) ?? [];
  return markup`<article class="card workflow" id="workflow-${name}"><div>
    <h3>${userText(name)} ${labelsOf(figures).map((label) => badge(label))}</h3>
    ${entry && markup`<p>${userText(oneLine(entry.workflow.description, 300))}</p>`}
    ${
    entry && markup`<ul class="chips" aria-label="Triggers">${
      triggers.map((text) => markup`<li>${userText(oneLine(text, 60))}</li>`)
    }</ul>`
  }
    ${isWorthListing(figures) && [usageMarkup(figures), gainsMarkup(figures), comparisonMarkup(figures)]}</div>
    ${entry && stepsMarkup(entry.workflow)}</article>`;
}

/** A card for each workflow. The starters that have never come up are folded away. */
export function workflowsMarkup(all: Figures[]): Markup {
  const [listed, idle] = [all.filter(isWorthListing), all.filter((figures) => !isWorthListing(figures))];
  const intro = listed.length > 0
    ? markup`<p class="lead">${SAY.figures.method} ${SAY.report.howToRead}</p>`
    : emptyNote(SAY.report.noWorkflows);
  return markup`${intro}${listed.map(cardMarkup)}${
    idle.length > 0 && markup`<details class="more">
    <summary>${SAY.report.idleStarters(idle.length)}</summary>${idle.map(cardMarkup)}</details>`
  }`;
}
