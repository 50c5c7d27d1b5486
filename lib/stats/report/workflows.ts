import { oneLine } from "../../text/printable.ts";
import { actorOf, mergeRoutes, stepSummary } from "../../workflow/step_labels.ts";
import type { Step, Workflow } from "../../workflow/workflow.ts";
import { describeFinding, describeUse, labelsOf } from "../description.ts";
import { type Figures, isWorthListing } from "../figures.ts";
import type { HealthFinding } from "../health/finding.ts";
import { findingsOn, type Overview } from "../overview.ts";
import { SAY } from "../wording.ts";
import { dagMarkup, MAX_DRAWN_STEPS } from "./dag.ts";
import { badge, emptyNote, type Markup, markup, prose, userText } from "./markup.ts";

const MAX_TRIGGERS = 8;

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

function findingMarkup(finding: HealthFinding): Markup {
  return markup`<div class="finding">${prose(describeFinding(finding))}
    ${finding.evidence.map((line) => markup`<small>${userText(line)}</small>`)}</div>`;
}

function useMarkup(figures: Figures, overview: Overview): Markup {
  const rules = figures.rules.map((rule) =>
    markup`<blockquote>${userText(oneLine(rule.text, 200))}<small>${SAY.workflows.rule(rule)}</small></blockquote>`
  );
  return markup`<div class="use">${describeUse(figures).map((line) => markup`<p class="fact">${prose(line)}</p>`)}
    ${rules}${findingsOn(figures.activity.name, overview).map(findingMarkup)}</div>`;
}

function cardMarkup(figures: Figures, overview: Overview): Markup {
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
    ${isWorthListing(figures) && useMarkup(figures, overview)}</div>
    ${entry && stepsMarkup(entry.workflow)}</article>`;
}

/** A card for each workflow. The starters that have never come up are folded away. */
export function workflowsMarkup(overview: Overview): Markup {
  const { figures, findings } = overview;
  const [listed, idle] = [figures.filter(isWorthListing), figures.filter((one) => !isWorthListing(one))];
  const cards = (some: Figures[]): Markup[] => some.map((one) => cardMarkup(one, overview));
  return markup`${findings.length > 0 && markup`<p class="lead">${prose(SAY.workflows.fixes)}</p>`}
    ${listed.length > 0 ? cards(listed) : emptyNote(SAY.workflows.none)}${
    idle.length > 0 && markup`<details class="more">
    <summary>${SAY.report.idleStarters(idle.length)}</summary>${cards(idle)}</details>`
  }`;
}
