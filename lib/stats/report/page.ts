import { describeError, UserError } from "../../system/errors.ts";
import { makePrivateFolder, realPath, replaceFile, statIfExists } from "../../system/files.ts";
import { join, resolve } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import type { Overview } from "../overview.ts";
import { SAY } from "../wording.ts";
import { costMarkup } from "./cost.ts";
import { day, type Markup, markup, userText } from "./markup.ts";
import { rulesMarkup } from "./rules.ts";
import { type BrainRuns, runsMarkup } from "./runs.ts";
import { STYLE } from "./style.ts";
import { timelineMarkup } from "./timeline.ts";
import { workflowsMarkup } from "./workflows.ts";

/** The page can load nothing and run nothing, whatever it holds. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** The whole report, as one HTML document that needs no other file. */
export function renderReport(overview: Overview, brain: BrainRuns): string {
  const { project, history } = overview;
  const sections: [id: keyof typeof SAY.titles, body: Markup | false][] = [
    ["rules", rulesMarkup(overview)],
    ["workflows", workflowsMarkup(overview)],
    ["cost", costMarkup(overview)],
    ["routines", timelineMarkup(overview)],
    ["runs", runsMarkup(history, brain)],
  ];
  const shown = sections.filter(([, body]) => body).map(([id, body]) => [id, SAY.titles[id], body]);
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
    <nav aria-label="Sections">${shown.map(([id, title]) => markup`<a href="#${id}">${title}</a>`)}</nav>
    <main id="main">${
    shown.map(([id, title, body]) => markup`<section id="${id}"><h2>${title}</h2>${body}</section>`)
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
