import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { exists } from "../../lib/system/files.ts";
import { addWorkflow, commit, failing, offeredTurn } from "../checks/support.ts";
import { Conversation, edit } from "../support/conversation.ts";
import { eventually } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { CHROMIUM, startBrowser } from "./browser.ts";
import { AWKWARD, busyProject } from "./report_fixture.ts";
import { written } from "./support.ts";

Deno.test("the report goes under mo's home for the user alone, or where --output says", async () => {
  using box = new Sandbox();
  const path = (await box.mo(["report"])).stdout.trim();
  assert.equal(dirname(path), join(box.moHome, "reports"));
  if (Deno.build.os !== "windows") assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
  assert.match(box.read(path), /Nothing has been repeated yet[^]*No runs in this worktree/);
  assert.deepEqual(await box.json(["report", "--output", "报告.html", "--json"]), { path: box.path("报告.html") });
  const { code, stderr } = await box.mo(["report", "--output", "."]);
  assert.equal(code, 1);
  assert.match(stderr, /Cannot write the report.*not a file/);
});

Deno.test("stats and the report lead with the rules, and say each thing once", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  written(box, "alpha", ["deploy it"]);
  written(box, "beta", ["deploy it", "go live"]);
  for (let i = 0; i < 2; i++) {
    new Conversation(box).turn("run the tests", [failing("pytest", "command not found: pytest")]);
  }
  const talk = new Conversation(box).turn("From now on, never make draft PRs.");
  for (let i = 0; i < 3; i++) offeredTurn(talk, [edit("a.ts"), commit]);
  await talk.stop();
  await box.mo(["scan"]);
  await box.mo(["remember", "Answer in Chinese."]);
  const page = box.read((await box.json(["report", "--json"])).path).split("<main")[1].replace(/<[^>]*>/g, "");
  const inOrder = [
    "Answer in Chinese",
    "failed in 2 conversations",
    "ever make draft PRs",
    "was left out in 3 of its last 3 runs",
    "overlaps another",
    "Workflows added",
  ];
  for (const shown of [page, (await box.mo(["stats"])).stdout]) {
    assert.deepEqual(shown.match(new RegExp(inOrder.join("|"), "g")), inOrder);
  }
});

slowTest("the report is opened only from a terminal", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  const opened = box.path("opened");
  const env = { BROWSER: box.write("browser", `#!/bin/sh\necho "$1" >> '${opened}'\n`) };
  Deno.chmodSync(env.BROWSER, 0o755);
  await box.mo(["report", "--output", "piped.html"], { env });
  for (const args of [["--output", "quiet.html", "--no-open"], ["--output", "shown.html"]]) {
    await using terminal = await inTerminal(box, ["report", ...args], env);
    await terminal.when(/\.html\nexit 0/);
  }
  await eventually(() => exists(opened) && box.read(opened).includes("shown"));
  assert.equal(box.read(opened), `${pathToFileURL(box.path("shown.html"))}\n`);
});

/** In the page: the texts that stick out of their box, the boxes that overlap, and the lines that cross a box. */
function drawingFaults() {
  const faults = [];
  const within = (box, x, y) =>
    x > box.x + 1 && x < box.x + box.width - 1 && y > box.y + 1 && y < box.y + box.height - 1;
  for (const svg of document.querySelectorAll(".dag svg")) {
    const rects = [...svg.querySelectorAll("rect")];
    for (const rect of rects) {
      const [box, name] = [rect.getBBox(), rect.parentNode.textContent];
      if ([...rect.parentNode.querySelectorAll("text")].some((text) => text.getBBox().width > box.width)) {
        faults.push(`text ${name}`);
      }
      if (rects.some((other) => other !== rect && within(box, other.getBBox().x + 2, other.getBBox().y + 9))) {
        faults.push(`box ${name}`);
      }
      for (const line of rect.closest(".step") ? svg.querySelectorAll(".line") : []) {
        const points = Array.from({ length: 60 }, (_, i) => line.getPointAtLength(line.getTotalLength() * i / 59));
        if (points.some(({ x, y }) => within(box, x, y))) faults.push(`line ${name}`);
      }
    }
  }
  return faults;
}

/** In the page: the brightness of the background, and the lowest contrast of any text. */
function colours() {
  const light = (colour) =>
    colour.match(/[\d.]+/g).slice(0, 3).map((n) => ((n / 255 + 0.055) / 1.055) ** 2.4)
      .reduce((sum, n, i) => sum + n * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (element) => {
    const { backgroundColor } = getComputedStyle(element);
    return backgroundColor === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : light(backgroundColor);
  };
  const ratios = [...document.querySelectorAll("body *:not(svg *)")].filter(({ innerText }) => innerText)
    .map((element) => light(getComputedStyle(element).color) / behind(element));
  return { isDark: behind(document.body) < 0.2, contrast: Math.min(...ratios.map((n) => Math.max(n, 1 / n))) };
}

slowTest("the report in Chromium", { ignore: !CHROMIUM }, async (test) => {
  using box = new Sandbox();
  await busyProject(box);
  const { path } = await box.json(["report", "--json"]);
  await using browser = await startBrowser(box);
  const unfold = () => browser.ask(() => document.querySelectorAll("details").forEach((one) => one.open = true));

  await test.step("it loads nothing, needs no script, and users' text stays text", async () => {
    await browser.open(path);
    await unfold();
    assert.deepEqual(browser.seen("Network.requestWillBeSent").map(({ request }) => request.url), [
      pathToFileURL(path).href,
    ]);
    assert.deepEqual(browser.seen("Log.entryAdded"), []);
    assert.equal(await browser.ask(() => document.querySelectorAll("script, img, [onerror], .chips b").length), 0);
    assert.match(box.read(path), /Content-Security-Policy" content="default-src &#39;none&#39;/);
    const text = await browser.ask(() =>
      Object.fromEntries([...document.querySelectorAll("section")].map((one) => [one.id, one.innerText]))
    );
    for (const section of ["rules", "routines", "workflows", "runs"]) {
      assert.ok(text[section].includes(AWKWARD), section);
    }
    assert.match(text.routines, /修复登录页面的按钮样式/);
    assert.match(text.runs, /brain[^]*整理文档\s+succeeded/);
    assert.match(text.workflows, /verify[^]*It often fails/);
    assert.match(text.routines, /ship workflow\s+9/);
    assert.match(text.cost, /n = 6 before, n = 3 after\s+Tool calls\s+33% more/);
  });

  await test.step("a drawing has every step, route, loop and fallback, and nothing in it collides", async () => {
    const counts = await browser.ask(() =>
      [".step", ".edge.after", ".edge.route", ".edge.loop", ".edge.failure"]
        .map((kind) => document.querySelectorAll(`#workflow-tangle svg ${kind}`).length)
    );
    assert.deepEqual(counts, [7, 5, 2, 2, 3]);
    assert.deepEqual(await browser.ask(drawingFaults), []);
  });

  await test.step("it fits 360 pixels, and is readable in light and dark", async () => {
    for (const scheme of ["light", "dark"]) {
      await browser.open(path, { width: 360, scheme });
      await unfold();
      assert.equal(await browser.ask(() => document.documentElement.scrollWidth), 360);
      const { isDark, contrast } = await browser.ask(colours);
      assert.equal(isDark, scheme === "dark");
      assert.ok(contrast >= 4.5, `${scheme}: ${contrast}`);
    }
  });

  await test.step("a keyboard reaches the theme and the folded parts", async () => {
    await browser.open(path);
    for (const key of ["Tab", "Tab", "ArrowRight", "ArrowRight"]) await browser.press(key);
    assert.equal((await browser.ask(colours)).isDark, true);
    for (let i = 0; i < 20 && await browser.ask(() => document.activeElement.tagName) !== "SUMMARY"; i++) {
      await browser.press("Tab");
    }
    await browser.press("Enter");
    const state = await browser.ask(
      () => [document.activeElement.parentNode.open, getComputedStyle(document.activeElement).outlineStyle],
    );
    assert.deepEqual(state, [true, "solid"]);
  });
});
