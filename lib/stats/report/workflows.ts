import { plural } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { actorOf, gistOf, mergeRoutes } from "../../workflow/step_labels.ts";
import type { Step, Workflow } from "../../workflow/workflow.ts";
import { type Figures, isWorthListing } from "../figures.ts";
import { labelsOf, METHOD, otherOutcomes } from "../wording.ts";
import { comparisonMarkup } from "./comparison.ts";
import { dagMarkup, MAX_DRAWN_STEPS } from "./dag.ts";
import { badge, emptyNote, type Markup, markup, userText } from "./markup.ts";

const MAX_TRIGGERS = 8;

function stepMarkup(step: Step): Markup {
  const links = [
    actorOf(step),
    step.depends_on.length > 0 && `after ${step.depends_on.join(", ")}`,
    ..."route" in step ? mergeRoutes(step.route).map(({ when, to }) => `on ${when} to ${to}`) : [],
    step.on_failure && `on failure to ${step.on_failure}`,
  ].filter(Boolean);
  return markup`<li><b>${step.id}</b> ${userText(gistOf(step, 200))}<small>${links.join(" · ")}</small></li>`;
}

function stepsMarkup(workflow: Workflow): Markup {
  const { steps } = workflow.composition;
  return markup`<div class="steps">${
    steps.length <= MAX_DRAWN_STEPS ? dagMarkup(workflow) : emptyNote("It has too many steps to draw.")
  }
    <details><summary>${plural(steps.length, "step")} as text</summary><ol>${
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
    ${isWorthListing(figures) && [usageMarkup(figures), comparisonMarkup(figures)]}</div>
    ${entry && stepsMarkup(entry.workflow)}</article>`;
}

/** A card for each workflow. The starters that have never come up are folded away. */
export function workflowsMarkup(all: Figures[]): Markup {
  const [listed, idle] = [all.filter(isWorthListing), all.filter((figures) => !isWorthListing(figures))];
  const intro = listed.length > 0
    ? markup`<p class="lead">${METHOD} A bar is the median, and a dot is one turn.</p>`
    : emptyNote(markup`No workflow has been learned or run here yet. <code>mo review</code> makes one from a routine.`);
  return markup`${intro}${listed.map(cardMarkup)}${
    idle.length > 0 && markup`<details class="more">
    <summary>${plural(idle.length, "starter")} that never came up here</summary>${idle.map(cardMarkup)}</details>`
  }`;
}
