import { KIND_NAMES } from "../health/finding.ts";
import type { Report } from "./contents.ts";
import { day, type Markup, markup, userText } from "./markup.ts";
import { readyMarkup } from "./ready.ts";
import { runsMarkup } from "./runs.ts";
import { STYLE } from "./style.ts";
import { timelineMarkup } from "./timeline.ts";
import { workflowsMarkup } from "./workflows.ts";

/** The page can load nothing and run nothing, whatever it holds. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

function findingsMarkup({ findings, failingCommands }: Report): Markup {
  const commands = failingCommands.map(({ command, summary, line }) =>
    markup`<li><h3><code>${userText(command)}</code> keeps failing</h3><p>${userText(summary)}</p>
      <small>${userText(line)}</small></li>`
  );
  const items = findings.map(({ entry: { name }, kind, summary, evidence }) =>
    markup`<li><h3><a href="#workflow-${name}">${name}</a> ${KIND_NAMES[kind]}</h3><p>${summary}</p>
      ${evidence.map((line) => markup`<small>${userText(line)}</small>`)}</li>`
  );
  return markup`<p class="lead"><code>mo review</code> shows the fixes, and changes nothing without a yes.</p>
    <ul class="card findings">${commands}${items}</ul>`;
}

function totalsMarkup({ history, routines, figures }: Report, ready: number): Markup {
  const totals: [string, number][] = [
    ["Turns recorded", [...history.turns.values()].flat().length],
    ["Routines noticed", routines.length],
    ["Ready for review", ready],
    ["Workflow starts", figures.reduce((sum, { starts }) => sum + starts, 0)],
  ];
  return markup`<dl class="totals">${
    totals.map(([name, n]) => markup`<div class="card"><dt>${name}</dt><dd>${n.toLocaleString("en-US")}</dd></div>`)
  }</dl>`;
}

/** The whole report, as one HTML document that needs no other file. */
export function renderReport(report: Report): string {
  const { project, findings, failingCommands, history } = report;
  const ready = report.routines.filter(({ status }) => status === "ready");
  const sections: [id: string, link: string, title: string, body: Markup | false][] = [
    ["health", "Health", "Needs attention", findings.length + failingCommands.length > 0 && findingsMarkup(report)],
    ["routines", "Routines", "Routines over time", timelineMarkup(report)],
    ["workflows", "Workflows", "Workflows, before and after", workflowsMarkup(report.figures)],
    ["ready", "Ready", "Ready to become workflows", readyMarkup(ready)],
    ["runs", "Runs", "Recent runs", runsMarkup(report)],
  ];
  const shown = sections.filter(([, , , body]) => body);
  const themes = ["auto", "light", "dark"].map((theme) =>
    markup`<label><input type="radio" name="theme" id="${theme}" ${theme === "auto" && "checked"}>${theme}</label>`
  );
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${project} · mo report</title><style>${STYLE}</style></head>
    <body><a class="skip" href="#main">Skip to the content</a>
    <header><p class="brand"><b>mo</b> <span>report ·</span> ${day(history.now)}</p>
    <div class="themes" role="radiogroup" aria-label="Theme">${themes}</div><h1>${userText(project)}</h1></header>
    <nav aria-label="Sections">${shown.map(([id, link]) => markup`<a href="#${id}">${link}</a>`)}</nav>
    <main id="main">${totalsMarkup(report, ready.length)}
    ${shown.map(([id, , title, body]) => markup`<section id="${id}"><h2>${title}</h2>${body}</section>`)}</main>
    <footer>Made on this machine, with no network. It quotes your prompts, so read it before you share it.</footer>
    </body></html>\n`.html;
}
