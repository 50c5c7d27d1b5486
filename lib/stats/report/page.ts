import { describeError, UserError } from "../../system/errors.ts";
import { makePrivateFolder, realPath, replaceFile, statIfExists } from "../../system/files.ts";
import { join, resolve } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { describeTotals } from "../description.ts";
import { totalsOf } from "../figures.ts";
import { nextSteps, type Overview } from "../overview.ts";
import { SAY } from "../wording.ts";
import { day, emptyNote, type Markup, markup, prose, userText } from "./markup.ts";
import { readyMarkup } from "./ready.ts";
import { type BrainRuns, runsMarkup } from "./runs.ts";
import { STYLE } from "./style.ts";
import { timelineMarkup } from "./timeline.ts";
import { workflowsMarkup } from "./workflows.ts";

/** The page can load nothing and run nothing, whatever it holds. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

function findingsMarkup({ findings, failingCommands }: Overview): Markup {
  const commands = failingCommands.map(({ command, summary, line }) =>
    markup`<li><h3><code>${userText(command)}</code> ${SAY.report.keepsFailing}</h3><p>${prose(summary)}</p>
      <small>${userText(line)}</small></li>`
  );
  const items = findings.map(({ entry: { name }, kind, summary, evidence }) =>
    markup`<li><h3><a href="#workflow-${name}">${name}</a> ${SAY.health.kinds[kind]}</h3><p>${prose(summary)}</p>
      ${evidence.map((line) => markup`<small>${userText(line)}</small>`)}</li>`
  );
  return markup`<p class="lead">${prose(SAY.next.consent)}</p>
    <ul class="card findings">${commands}${items}</ul>`;
}

function nextMarkup(overview: Overview): Markup {
  const items = nextSteps(overview).map(({ text, command }) =>
    markup`<li><code>${command}</code><span>${prose(text)}</span></li>`
  );
  return items.length > 0 ? markup`<ol class="card to-do">${items}</ol>` : emptyNote(SAY.next.nothing);
}

function totalsMarkup({ figures }: Overview): Markup {
  const cards = describeTotals(totalsOf(figures)).map(([name, value, note]) =>
    markup`<div class="card"><dt>${name}</dt><dd>${value}<small>${note}</small></dd></div>`
  );
  return markup`<dl class="totals">${cards}</dl>`;
}

/** The whole report, as one HTML document that needs no other file. */
export function renderReport(overview: Overview, brain: BrainRuns): string {
  const { project, findings, failingCommands, history, figures, routines } = overview;
  const sections: [id: keyof typeof SAY.report.sections, body: Markup | false][] = [
    ["next", nextMarkup(overview)],
    ["totals", figures.some(({ offers }) => offers > 0) && totalsMarkup(overview)],
    ["health", findings.length + failingCommands.length > 0 && findingsMarkup(overview)],
    ["workflows", workflowsMarkup(figures)],
    ["ready", readyMarkup(routines.filter(({ status }) => status === "ready"))],
    ["routines", timelineMarkup(overview)],
    ["runs", runsMarkup(history, brain)],
  ];
  const shown = sections.filter(([, body]) => body).map(([id, body]) => [id, ...SAY.report.sections[id], body]);
  const themes = ["auto", "light", "dark"].map((theme) =>
    markup`<label><input type="radio" name="theme" id="${theme}" ${theme === "auto" && "checked"}>${theme}</label>`
  );
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${project} · mo report</title><style>${STYLE}</style></head>
    <body><a class="skip" href="#main">${SAY.report.skip}</a>
    <header><p class="brand"><b>mo</b> <span>report ·</span> ${day(history.now)}</p>
    <div class="themes" role="radiogroup" aria-label="Theme">${themes}</div><h1>${userText(project)}</h1></header>
    <nav aria-label="Sections">${shown.map(([id, link]) => markup`<a href="#${id}">${link}</a>`)}</nav>
    <main id="main">${
    shown.map(([id, , title, body]) => markup`<section id="${id}"><h2>${title}</h2>${body}</section>`)
  }</main>
    <footer>${SAY.report.footer}</footer>
    </body></html>\n`.html;
}

/** Reports quote prompts, so whatever erases memory must erase this folder too. */
function reportsFolder(home: string): string {
  return join(home, "reports");
}

function usualPath({ home, project }: Scope): string {
  makePrivateFolder(reportsFolder(home));
  const name = project.name.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-/, "").slice(0, 40);
  return join(reportsFolder(home), `${name}-${project.id.slice(0, 8)}.html`);
}

/** Writes the page for the user's eyes only, to `output` or else over the project's last report, and gives its path. */
export function saveReport(scope: Scope, page: string, output?: string): string {
  const path = output === undefined ? usualPath(scope) : resolve(output);
  try {
    if (statIfExists(path)?.isFile === false) throw new Error("it is not a file");
    replaceFile(realPath(path), page, { mode: 0o600, disposable: true });
  } catch (error) {
    throw new UserError(`Cannot write the report to "${path}": ${describeError(error)}`, {
      remedy: "Give --output a file that you can write, such as report.html.",
    });
  }
  return path;
}
