import { markup } from "./markup.ts";

const LIGHT =
  markup`color-scheme: light; --page: #f6f6f3; --card: #fff; --ink: #1c2127; --soft: #59626d; --line: #e0e1dd;
  --wash: #f0f1ee; --accent: #2554c7; --accent-wash: #e8eefc; --plain: #868f9b; --gain: #14683c; --gain-wash: #e0f3e7;
  --loss: #ad2a1e; --loss-wash: #fce9e6; --warn: #835000; --warn-wash: #fcf0d6;`;

const DARK =
  markup`color-scheme: dark; --page: #111418; --card: #1a1e24; --ink: #e7eaee; --soft: #a0a9b5; --line: #2e343d;
  --wash: #242931; --accent: #8db0ff; --accent-wash: #202c47; --plain: #76808e; --gain: #7bd6a0; --gain-wash: #17311f;
  --loss: #ff9d92; --loss-wash: #3d201d; --warn: #efc36f; --warn-wash: #372c14;`;

export const STYLE = markup`
  :root { ${LIGHT} --mono: ui-monospace, "SF Mono", Consolas, "DejaVu Sans Mono", monospace; scroll-padding-top: 64px }
  :root:has(#dark:checked) { ${DARK} }
  @media screen and (prefers-color-scheme: dark) { :root:not(:has(#light:checked)) { ${DARK} } }
  * { box-sizing: border-box; margin: 0; min-width: 0 }
  body { max-width: 1080px; margin: auto; padding: 0 24px; background: var(--page); color: var(--ink);
    font: 15px/1.5 system-ui, -apple-system, "Segoe UI", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif;
    overflow-wrap: anywhere; font-variant-numeric: tabular-nums }
  ul, ol { padding: 0; list-style: none }
  a, summary { color: var(--accent) }
  :focus-visible, .themes label:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 2px }
  h1 { grid-column: 1 / -1; font-size: 34px; line-height: 1.2; letter-spacing: -.02em }
  h2 { margin: 44px 0 12px; font-size: 21px; letter-spacing: -.01em }
  h3 { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 8px; font-size: 17px }
  small, time, .note, .axis, footer { color: var(--soft); font-size: 13px; font-weight: 400 }
  small { display: block }
  time { white-space: nowrap }
  code { padding: 1px 6px; border: 1px solid var(--line); border-radius: 5px; background: var(--wash); font: 12.5px var(--mono) }
  summary { width: fit-content; padding: 6px 0; font-size: 14px; cursor: pointer }
  footer { margin-top: 48px; padding: 16px 0 32px; border-top: 1px solid var(--line) }
  .skip { position: absolute; top: -60px; padding: 8px; background: var(--card) }
  .skip:focus { top: 4px }
  header { display: grid; grid-template-columns: 1fr auto; align-items: center; gap: 14px 8px; padding: 32px 0 8px }
  .brand, .brand time { color: var(--soft); font-size: 14px }
  .brand b { margin-right: 4px; padding: 2px 8px 4px; border-radius: 7px; background: var(--accent); color: var(--card) }
  .themes { display: flex; padding: 2px; border: 1px solid var(--line); border-radius: 9px; font-size: 13px }
  .themes label { padding: 3px 9px; border-radius: 6px; color: var(--soft); cursor: pointer }
  .themes label:has(:checked) { background: var(--accent-wash); color: var(--accent) }
  .themes input { position: absolute; opacity: 0 }
  nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0 24px; margin-bottom: 24px;
    border-bottom: 1px solid var(--line); background: var(--page) }
  nav a { padding: 12px 0; color: var(--soft); font-weight: 500; text-decoration: none }
  nav a:hover { color: var(--accent) }
  .card { padding: 20px; border: 1px solid var(--line); border-radius: 12px; background: var(--card) }
  .cards { display: grid; grid-template-columns: 1fr 1fr; align-items: start; gap: 14px; margin-top: 14px }
  .lead { max-width: 88ch; margin-bottom: 14px; color: var(--soft); font-size: 14px }
  .note { margin-top: 8px }
  .empty { padding: 20px; border: 1px dashed var(--plain); border-radius: 12px; color: var(--soft) }
  .badge { padding: 1px 8px; border-radius: 20px; background: var(--wash); color: var(--soft); font-size: 12px;
    font-weight: 500; white-space: nowrap }
  .badge.gain { background: var(--gain-wash); color: var(--gain) }
  .badge.loss { background: var(--loss-wash); color: var(--loss) }
  .badge.ready { background: var(--warn-wash); color: var(--warn) }
  .badge.workflow { background: var(--accent-wash); color: var(--accent) }
  section:first-child h2 { margin-top: 0 }
  .fact { margin-top: 6px; font-size: 14px }
  blockquote { margin-top: 8px; padding-left: 10px; border-left: 2px solid var(--accent); font-size: 14px }
  blockquote.again { border-color: var(--warn) }
  .rules { padding-block: 4px }
  .rules li { padding: 14px 0 }
  .rules li + li { border-top: 1px solid var(--line) }
  .rules h3 { font-size: 16px }
  .rules ~ .lead { margin-top: 20px }
  .proposed { border-style: dashed; border-color: var(--plain) }
  .finding { margin-top: 10px; padding: 8px 12px; border-radius: 8px; background: var(--warn-wash); font-size: 14px }

  .before { --side: var(--plain) }
  .after { --side: var(--accent) }
  .legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin-bottom: 10px; color: var(--soft); font-size: 13px }
  .legend li::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px;
    border-radius: 2px; background: var(--side) }
  .legend .accepted::before { width: 0; border-left: 2px dotted var(--ink); border-radius: 0 }
  .timeline li { display: grid; grid-template-columns: 270px 1fr 36px; align-items: end; gap: 0 12px; padding: 3px 0; font-size: 14px }
  .timeline svg { width: 100%; overflow: visible; box-shadow: 0 1px var(--line) }
  .timeline rect { fill: var(--side) }
  .timeline line { stroke: var(--ink); stroke-width: 2; stroke-dasharray: 2 2 }
  .timeline details { grid-column: 1 / -1 }
  .timeline summary { padding: 0 0 4px; font-size: 13px }
  .request { display: grid; grid-template-columns: auto 1fr; align-items: baseline; gap: 12px; padding-bottom: 4px }
  .count { font-weight: 600; text-align: right }
  .axis { display: flex; justify-content: space-between; margin: 4px 48px 0 282px }

  article.workflow { display: grid; grid-template-columns: 1fr 1fr; gap: 16px 28px; margin-top: 14px }
  .chips { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 10px }
  .chips li { padding: 0 8px; border: 1px solid var(--line); border-radius: 6px; color: var(--soft); font-size: 13px }
  .use { margin-top: 14px; padding-top: 6px; border-top: 1px solid var(--line) }
  .measures dt { display: flex; justify-content: space-between; align-items: center; margin-top: 8px; font-size: 14px }
  .strip { display: grid; grid-template-columns: 46px 1fr 78px; align-items: center; gap: 8px; font-size: 13px }
  .strip span { color: var(--soft); white-space: nowrap }
  .strip b { text-align: right; white-space: nowrap }
  .strip svg { width: 100%; overflow: visible; fill: var(--side) }
  .strip rect { opacity: .3 }
  .strip circle { opacity: .8 }
  .more { margin-top: 12px }
  .steps { display: flex; flex-direction: column }
  .steps ol li { padding: 5px 0; border-top: 1px solid var(--line); font-size: 14px }
  .dag { display: flex; flex: 1; padding: 14px 6px; overflow-x: auto; border-radius: 8px; background: var(--page) }
  .dag svg { flex: none; max-width: 100%; margin: auto; text-anchor: middle; font-size: 11px }
  .dag text { fill: var(--soft) }
  .dag .id { fill: var(--ink); font: 600 12.5px var(--mono) }
  .step rect { fill: var(--card); stroke: var(--plain) }
  .router rect { fill: var(--accent-wash); stroke: var(--accent) }
  .fallback rect { stroke: var(--loss); stroke-dasharray: 4 3 }
  .choice rect { fill: var(--card); stroke: var(--line) }
  .choice text { fill: var(--ink); font-family: var(--mono) }
  .lines { margin: 6px 0 0 }
  .lines span { color: var(--soft) }
  .lines li::before { width: 18px; height: 4px; border-top: 2px solid; border-radius: 0 }
  .lines .loop::before { border-top-style: dashed }
  .lines .failure::before { border-top-style: dotted }
  .edge { color: var(--plain) }
  .edge.route { color: var(--accent) }
  .edge.loop { color: var(--warn); stroke-dasharray: 6 3 }
  .edge.failure { color: var(--loss); stroke-dasharray: 2 3 }
  .edge .line { fill: none; stroke: currentColor; stroke-width: 1.4 }
  .edge .tip { fill: currentColor }

  table { width: 100%; border-collapse: collapse; font-size: 14px }
  th, td { padding: 9px 16px 9px 0; text-align: left; vertical-align: top }
  thead th { padding-top: 0; color: var(--soft); font-size: 13px; font-weight: 500 }
  tbody tr { border-top: 1px solid var(--line) }
  tbody th { width: 22% }
  td:nth-child(3) { width: 26% }

  @media (max-width: 760px) {
    body { padding: 0 12px }
    h1 { font-size: 27px }
    .brand span { display: none }
    nav { position: static; gap: 0 14px; font-size: 13.5px }
    nav a { padding: 6px 0 }
    .card { padding: 14px }
    .rules { padding-block: 0 }
    .cards, article.workflow { grid-template-columns: 1fr }
    .timeline li { grid-template-columns: 1fr auto; padding: 6px 0 }
    .timeline svg { grid-area: 2 / 1 / 3 / 3 }
    .axis { margin-inline: 0 }
    thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden }
    tbody tr { display: grid; gap: 2px; padding: 10px 0 }
    tbody tr:first-child { border: 0; padding-top: 0 }
    tbody th, td, td:nth-child(3) { width: auto; padding: 0 }
    tbody small { display: inline; margin-left: 8px }
  }
  @media print { nav, .themes { display: none } .card { break-inside: avoid } }
`;
