// Times the installed commands as whole processes, and exits 1 if one misses its target.
//   deno task bench [prompt] [rules] [tool] [context] [stop] [history] [scan] [lists] [--gigabytes N]
import { median } from "../../lib/patterns/majority.ts";
import { findProject } from "../../lib/projects/known_projects.ts";
import { fingerprintsOf, KnownClauses } from "../../lib/rules/repeats.ts";
import { removeIfExists, replaceFile } from "../../lib/system/files.ts";
import { readLog } from "../../lib/system/log.ts";
import { join } from "../../lib/system/path.ts";
import { History } from "./history.ts";
import { type Job, Rig } from "./rig.ts";

const ROUNDS = 60;
const GIGABYTE = 1e9;
const PROMPTS = [
  "why does the settings page load twice on first visit?",
  "fix the bug in the export, it drops the last row",
  "给订单列表加一个按日期筛选的功能",
  "Rename `loadUser` to `fetchUser` in src/api/user.ts and update its callers.\nKeep the old name as an alias.",
  "ok, go on",
];
const LISTS = ["", "patterns", "stats", "report", "review"];
/** A third of the turns are routines, so each has about 15. */
const TURNS_PER_ROUTINE = 45;
const BARE_READ = `for (const { name } of Deno.readDirSync(Deno.args[0])) {
  for (const line of Deno.readTextFileSync(Deno.args[0] + "/" + name).split("\\n")) if (line) JSON.parse(line);
}`;

const rig = new Rig();
let misses = 0;

function report(work: string, value: number, limit: number, unit: string, detail = ""): void {
  const verdict = Number.isNaN(value) ? "not measured" : value <= limit ? "ok" : "MISSED";
  if (verdict === "MISSED") misses++;
  console.log(
    `${work.padEnd(52)} ${`${value.toFixed(2)}${unit}`.padStart(10)}  ≤ ${`${limit}${unit}`.padEnd(7)} ${
      verdict.padEnd(7)
    } ${detail}`,
  );
}

async function reportHook(work: string, home: string, next: (round: number) => Job, limit: number): Promise<void> {
  const { ms, emptyMs, extraMegabytes } = await rig.compare(next, ROUNDS);
  const [fault] = readLog(join(rig.root, home));
  if (fault) throw new Error(`The hook failed: ${fault.message}`);
  report(work, ms / emptyMs, limit, "×", `${ms.toFixed(1)} ms against ${emptyMs.toFixed(1)}`);
  report("  memory above empty", extraMegabytes, 45, " MB");
}

const start = (home: string, session_id: string): Job =>
  rig.hook(home, { hook_event_name: "SessionStart", source: "startup", session_id });

/** No Stop comes between the prompts, so in one conversation each would be taken to follow an interrupted turn. */
async function prompting(
  home: string,
  promptOf: (round: number) => string | undefined,
): Promise<(round: number) => Job> {
  for (let round = 0; round < ROUNDS + 10; round++) await rig.run(start(home, `s${round}`));
  return (round) =>
    rig.hook(home, { hook_event_name: "UserPromptSubmit", session_id: `s${round}`, prompt: promptOf(round) });
}

const usualPrompt = (round: number): string | undefined => PROMPTS[round % PROMPTS.length];

async function benchPrompt(): Promise<void> {
  const ask = await prompting("starters", usualPrompt);
  if (!(await rig.run(ask(1))).stdout.includes("bug-fix")) {
    throw new Error("The prompt hook matched nothing");
  }
  await reportHook("Prompt hook, starter library", "starters", ask, 2.2);
  const words = new History(1, "");
  for (let n = 0; n < 500; n++) {
    const phrases = (count: number, length: number): string[] =>
      Array.from({ length: count }, () => words.phrase(length));
    const steps = ["a", "b", "c"].map((id) => ({ id, kind: "generate", prompt: words.phrase(20) }));
    const workflow = {
      name: `w${n}`,
      description: words.phrase(8),
      triggers: phrases(3, 2),
      examples: phrases(4, 7),
      composition: { steps },
    };
    replaceFile(join(rig.root, "library", "workflows", `w${n}.yaml`), JSON.stringify(workflow), { disposable: true });
  }
  await reportHook("Prompt hook, 500 workflows", "library", await prompting("library", usualPrompt), 2.8);
}

/** The hooks with 20 rules in force, in all three scopes, and with four clauses known from each of 10,000 turns. */
async function benchRules(): Promise<void> {
  const [home, words] = [join(rig.root, "rules"), new History(7, "")];
  for (let n = 0; n < 20; n++) {
    await rig.run(rig.mo("rules", ["remember", words.phrase(8), ...[[], ["--global"], ["--shared"]][n % 3] ?? []]));
  }
  const clauses = (): string => [2, 3, 4, 6].map((length) => words.phrase(length)).join(", ");
  const lines = Array.from({ length: 10_000 }, (_, n) => fingerprintsOf(clauses(), `${Math.floor(n / 10)}`));
  new KnownClauses(home, findProject(rig.project, home).id).merge(lines.flat());
  const subagent = (round: number): Job =>
    rig.hook("rules", { hook_event_name: "SubagentStart", agent_id: `a${round}` });
  if (!(await rig.run(subagent(-1))).stdout.includes("<mo-rules>")) throw new Error("No rule was handed over");
  await reportHook("Start hook, 20 rules", "rules", (round) => start("rules", `new${round}`), 2.2);
  await reportHook("Subagent hook, 20 rules", "rules", subagent, 2.2);
  const ask = await prompting("rules", (round) => round % 2 === 0 ? usualPrompt(round) : clauses());
  await reportHook("Prompt hook, 20 rules and 10,000 turns' clauses", "rules", ask, 2.2);
  removeIfExists(join(rig.project, ".mo"));
}

/** The tool hook with rules that have no check, and then with 20 checks of every form beside a long transcript. */
async function benchTool(): Promise<void> {
  const [transcript, history] = [join(rig.root, "long.jsonl"), new History(8, rig.project)];
  history.write(transcript, { bytes: 100e6 });
  let serial = 0;
  const line = (type: string, block: object): string =>
    `${JSON.stringify({ type, cwd: rig.project, message: { id: `m${serial}`, content: [block] } })}\n`;
  const use = (name: string, input: object): string =>
    line("assistant", { type: "tool_use", id: `t${++serial}`, name, input });
  const done = (name: string, input: object): string =>
    use(name, input) + line("user", { type: "tool_result", tool_use_id: `t${serial}` });
  /** Adds a turn, these calls and the one that is about to run. */
  const calling = (command: string, before: () => string = () => "") => (round: number): Job => {
    Deno.writeTextFileSync(transcript, history.turn() + before() + use("Bash", { command }), { append: true });
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: `t${serial}` };
    return rig.hook("tool", {
      hook_event_name: "PreToolUse",
      session_id: `s${round}`,
      transcript_path: transcript,
      ...call,
    });
  };
  const writeRules = (rules: unknown[]): void =>
    replaceFile(join(rig.root, "tool", "rules.yaml"), JSON.stringify({ rules }));
  const sentences = Array.from({ length: 20 }, () => history.phrase(8));
  writeRules(sentences);
  await reportHook("Tool hook, no check", "tool", calling("ls src"), 1.6);

  const checks = [
    { never: "git push", branch: "main" },
    { never: "git commit", with: "Co-Authored-By" },
    { never: "Edit", path: "gen/**" },
    { before: "git commit", needs: "test" },
    { after: "Edit", path: "src/**", needs: "lint" },
  ];
  writeRules(sentences.map((rule, at) => ({ rule, check: checks[at % checks.length] })));
  const edit = (): string => done("Edit", { file_path: "src/a.ts" });
  const [untested, tested] = [edit, () => edit() + done("Bash", { command: "npm test" })].map((before) =>
    calling("git commit -m x", before)
  );
  if (
    !untested || !tested || !(await rig.run(untested(-1))).stdout.includes("deny") || (await rig.run(tested(-2))).stdout
  ) {
    throw new Error("The tool hook did not tell a tested commit from an untested one");
  }
  await reportHook("Tool hook, 20 checks and 100 MB: any command", "tool", calling("ls src"), 3.5);
  await reportHook("  a commit that is let through", "tool", tested, 3.5);
  await reportHook("  a commit that is refused", "tool", untested, 3.5);
  removeIfExists(transcript);
}

/** What `context` adds to a prompt, against one that matches nothing. */
async function benchContext(): Promise<void> {
  const cwd = join(rig.root, "large");
  const write = (n: number, text: string): void => Deno.writeTextFileSync(join(cwd, `${n % 500}`, `${n}.txt`), text);
  const git = (...args: string[]): Promise<unknown> =>
    rig.run({ words: ["git", "-C", cwd, "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args] });
  for (let n = 0; n < 500; n++) Deno.mkdirSync(join(cwd, `${n}`), { recursive: true });
  for (let n = 0; n < 50_000; n++) write(n, `text ${n % 100}\n`);
  for (const args of [["init"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "Start"]]) await git(...args);
  for (let n = 0; n < 20; n++) write(n * 2501, "edited\n");
  const composition = { steps: [{ id: "commit", kind: "generate", prompt: "Commit." }] };
  const context = ["git-status", "git-diff", "git-log"];
  const workflow = { name: "commit", description: "Commit", triggers: ["commit this"], context, composition };
  replaceFile(join(rig.root, "context", "workflows", "commit.yaml"), JSON.stringify(workflow), { disposable: true });
  const ask = (prompt: string): Promise<{ ms: number; stdout: string }> =>
    rig.run(rig.hook("context", { hook_event_name: "UserPromptSubmit", cwd, prompt }));
  const rounds = [];
  for (let n = 0; n < 7; n++) rounds.push({ plain: await ask("ok, go on"), fetching: await ask("commit this") });
  // Giving up in time is no result.
  const times = rounds.map(({ plain, fetching: { ms, stdout } }) =>
    stdout.includes("+edited") && stdout.includes("git status") ? ms - plain.ms : Infinity
  );
  const detail = `whole in ${times.filter(Number.isFinite).length} of ${times.length}`;
  report("Prompt hook, more with context in 50,000 files", median(times) / 1000, 1, " s", detail);
  removeIfExists(cwd);
}

/** Adds a turn to a transcript, and gives the Stop hook for it. */
function stopAfterTurn(home: string, transcript: string): () => Job {
  const history = new History(9, rig.project);
  return () => {
    Deno.writeTextFileSync(transcript, history.turn(), { append: true });
    return rig.hook(home, { hook_event_name: "Stop", transcript_path: transcript });
  };
}

async function scanned(home: string, path: string): Promise<{ ms: number; megabytes: number; recorded: number }> {
  const result = await rig.weigh(rig.mo(home, ["scan", path, "--json"]));
  return { ...result, recorded: JSON.parse(result.stdout).recorded };
}

async function benchStop(): Promise<void> {
  const transcript = join(rig.root, "usual.jsonl");
  new History(2, rig.project).write(transcript, { turns: 200 });
  await scanned("usual", transcript);
  await reportHook("Stop hook, usual turn", "usual", stopAfterTurn("usual", transcript), 5);
}

async function benchHistory(): Promise<void> {
  const [dense, huge] = [join(rig.root, "dense.jsonl"), join(rig.root, "huge.jsonl")];
  new History(3, rig.project).write(dense, { turns: 100_000, bulk: 0 });
  new History(4, rig.project).write(huge, { bytes: GIGABYTE });
  const first = await rig.run(rig.hook("fresh", { hook_event_name: "Stop", transcript_path: huge }));
  report("First Stop in a 1 GB transcript", first.ms / 1000, 3, " s");
  const recorded = (await scanned("years", dense)).recorded + (await scanned("years", huge)).recorded;
  if (recorded < 100_000) throw new Error(`Only ${recorded} turns were recorded`);
  await reportHook("Stop hook, 100,000 turns and a 1 GB transcript", "years", stopAfterTurn("years", huge), 5);
  for (const path of [dense, huge]) removeIfExists(path);
}

async function reportStopBeside(home: string, work: () => Promise<unknown>): Promise<void> {
  let isWorking = true;
  const done = work().finally(() => isWorking = false);
  const stop = stopAfterTurn(home, join(rig.root, `${home}-meanwhile.jsonl`));
  const waits: number[] = [];
  while (isWorking) waits.push((await rig.run(stop())).ms);
  await done;
  report("  slowest Stop hook meanwhile", Math.max(...waits) / 1000, 1, " s", `of ${waits.length}, in "${home}"`);
}

function writeFolder(name: string, bytes: number): string {
  const [folder, history] = [join(rig.root, name), new History(5, rig.project)];
  Deno.mkdirSync(folder);
  for (let n = 0; n < bytes / 2e6; n++) history.write(join(folder, `${n}.jsonl`), { bytes: 1.95e6 });
  return folder;
}

async function benchScan(gigabytes: number): Promise<void> {
  const [tenth, whole] = [writeFolder("tenth", gigabytes * GIGABYTE / 10), writeFolder("whole", gigabytes * GIGABYTE)];
  const bare = rig.script("bare.js", BARE_READ, [whole]);
  const rounds = [];
  for (let n = 0; n < 7; n++) rounds.push({ bare: await rig.run(bare), scan: await scanned(`whole-${n}`, whole) });
  const [ms, bareMs] = [median(rounds.map(({ scan }) => scan.ms)), median(rounds.map(({ bare }) => bare.ms))];
  const detail = `${(ms / 1000).toFixed(1)} s against ${(bareMs / 1000).toFixed(1)}, ${rounds[0]?.scan.recorded} turns`;
  report(`scan of ${gigabytes} GB, against a bare read and parse`, ms / bareMs, 2.5, "×", detail);
  report("  memory", Math.max(...rounds.map(({ scan }) => scan.megabytes)), 300, " MB");
  report("  against a tenth of the size", ms / (await scanned("tenth-home", tenth)).ms, 11, "×");
  report("  again, with nothing new", 100 * (await scanned("whole-0", whole)).ms / ms, 5, "%");

  await reportStopBeside("shared", () => scanned("shared", whole));
}

/** Gives the number of patterns that are ready. */
async function scanVaried(home: string, turns: number): Promise<number> {
  const [folder, history] = [join(rig.root, `${home}-history`), new History(6, rig.project, turns / TURNS_PER_ROUTINE)];
  Deno.mkdirSync(folder);
  for (let n = 0; n < turns / 10; n++) history.write(join(folder, `${n}.jsonl`), { turns: 11, bulk: 0 });
  await scanned(home, folder);
  return JSON.parse((await rig.run(rig.mo(home, ["status", "--json"]))).stdout).patterns.ready;
}

/** The commands that list patterns: on a varied history, on its turns as one pattern, and on a quarter of it. */
async function benchLists(): Promise<void> {
  const ready = await scanVaried("varied", 10_000);
  if (ready < 200) throw new Error(`Only ${ready} patterns are ready`);
  await scanVaried("quarter", 2500);
  const exported = (await rig.run(rig.mo("varied", ["memory", "export"]))).stdout;
  const merged = join(rig.root, "one.yaml");
  Deno.writeTextFileSync(merged, exported.replace(/(?<!patterns:)\n {2}- turns:$/gm, ""));
  await rig.run(rig.mo("one", ["memory", "import", merged]));

  const list = (home: string, command: string): Promise<number> =>
    command === "review"
      ? rig.untilShown(rig.mo(home, [command]), /Which of these rules|Have a model|What about|Nothing to review/)
      : rig.run(rig.mo(home, command ? [command] : [])).then(({ ms }) => ms);
  for (const command of LISTS) {
    const rounds: number[][] = [];
    for (let n = 0; n < 5; n++) {
      rounds.push([await list("varied", command), await list("one", command), await list("quarter", command)]);
    }
    const [varied = 0, one = 0, quarter = 0] = [0, 1, 2].map((at) => median(rounds.map((times) => times[at] ?? 0)));
    const detail = `${varied.toFixed(0)} ms against ${one.toFixed(0)}, ${ready} ready`;
    report(`${`mo ${command}`.trim()}, against the same turns in one pattern`, varied / one, 3, "×", detail);
    report("  against a quarter of the history", varied / quarter, 4, "×");
  }
  for (const home of ["varied", "one"]) {
    await reportStopBeside(home, async () => {
      for (const command of LISTS) await list(home, command);
    });
  }
}

const sizeAt = Deno.args.indexOf("--gigabytes");
const PARTS = {
  prompt: benchPrompt,
  rules: benchRules,
  tool: benchTool,
  context: benchContext,
  stop: benchStop,
  history: benchHistory,
  lists: benchLists,
  scan: () => benchScan(sizeAt < 0 ? 1 : Number(Deno.args[sizeAt + 1])),
};
const named = Object.entries(PARTS).filter(([name]) => Deno.args.includes(name));
try {
  await rig.install();
  for (const [, bench] of named.length > 0 ? named : Object.entries(PARTS)) await bench();
} finally {
  removeIfExists(rig.root);
}
Deno.exit(misses > 0 ? 1 : 0);
