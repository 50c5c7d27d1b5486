// The editing itself, on text. The other files here run the commands.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hookedEvents, HOOKS } from "../../hooks/events.ts";
import { CLAUDE_SETTINGS } from "../../lib/hosts/claude/settings.ts";
import { CODEX_SETTINGS } from "../../lib/hosts/codex/settings.ts";
import { putHooks, putRules, takeHooks, takeRules } from "../../lib/hosts/hook_settings.ts";
import { JsonFile } from "../../lib/hosts/json_file.ts";
import { withBlock, withoutBlock } from "../../lib/install/block.ts";
import { layoutOf } from "../../lib/install/program/layout.ts";
import { UserError } from "../../lib/system/errors.ts";
import { windowsLine } from "../../lib/system/shell_line.ts";
import { unifiedDiff } from "../../lib/text/diff.ts";
import { decodeExact, encodeExact } from "../../lib/text/exact_text.ts";

const RUNS = { seed: 3, numRuns: Number(Deno.env.get("MO_FUZZ_RUNS") ?? 300) };
const WORDS = ["/home/张三/.mo/bin/mo", "hook", "--host", "claude"];
const RULES = CLAUDE_SETTINGS.rules.current("mo").slice(-3);
const OTHER = { hooks: [{ type: "command", command: "notify" }] };

function put(text, vacancies = {}) {
  const file = new JsonFile("settings.json", text, vacancies);
  putHooks(file, CLAUDE_SETTINGS, HOOKS, WORDS);
  const rules = putRules(file, CLAUDE_SETTINGS, RULES);
  return { text: file.text, vacancies: file.vacancies, rules };
}

function take({ text, vacancies, rules }) {
  const file = new JsonFile("settings.json", text, vacancies);
  takeRules(file, CLAUDE_SETTINGS, rules);
  takeHooks(file, CLAUDE_SETTINGS, hookedEvents());
  return file.text;
}

const maybe = (keys) => fc.record(keys, { requiredKeys: [] });
const groups = fc.array(fc.constantFrom(OTHER, { matcher: "", hooks: [] }, {}), { maxLength: 2 });
const settings = maybe({
  model: fc.jsonValue({ maxDepth: 2 }),
  hooks: maybe({ Stop: groups, PreToolUse: groups, UserPromptSubmit: groups }),
  permissions: maybe({ allow: fc.subarray(["Bash(ls)", RULES[2]]), deny: fc.constant([]) }),
  说明: fc.string({ unit: "grapheme" }),
});
const spaces = fc.array(fc.constantFrom("", "", " ", "\t", "\n", "\r\n  ", "\n\n    "), { minLength: 1 });

/** The JSON with the given white space dealt out between its tokens. */
function respaced(value, gaps) {
  let i = 0;
  return JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"|[{}[\],:]/g, (token) => token + gaps[i++ % gaps.length]);
}

Deno.test("however settings are spaced, a second edit changes nothing and removal gives back the same text", () => {
  fc.assert(
    fc.property(settings, spaces, (value, gaps) => {
      const before = respaced(value, gaps);
      const once = put(before);
      const { hooks, permissions, model } = JSON.parse(once.text);
      assert.deepEqual(hooks.Stop.at(-1).hooks[0].args, WORDS.slice(1));
      assert.deepEqual(hooks.Stop.slice(0, -1), value.hooks?.Stop ?? []);
      assert.deepEqual(model, JSON.parse(before).model);
      assert.ok(RULES.every((rule) => permissions.allow.includes(rule)));
      assert.equal(put(once.text, once.vacancies).text, once.text);
      assert.equal(take(once), before);
    }),
    RUNS,
  );
});

Deno.test("any text is either edited into valid JSON or refused with a line and a column", () => {
  const damaged = fc.tuple(settings, fc.nat(), fc.nat(3), fc.string({ maxLength: 3, unit: "binary-ascii" }))
    .map(([value, at, cut, added]) => {
      const text = JSON.stringify(value, null, 1);
      return text.slice(0, at % text.length) + added + text.slice(at % text.length + cut);
    });
  fc.assert(
    fc.property(fc.oneof(damaged, fc.json()), (text) => {
      try {
        JSON.parse(put(text).text);
      } catch (error) {
        assert.ok(error instanceof UserError, `${error}`);
        assert.match(error.message, /line \d+, column \d+/);
      }
    }),
    RUNS,
  );
  assert.throws(() => put(`{"a":${"[".repeat(100_000)}`), UserError);
});

Deno.test("empty files and empty containers come back as they were", () => {
  const texts = ["", "\n", " \r\n", "{}", "{ }\n", "{\n}\n", '{"hooks":{}}', '{"hooks": {"Stop": [ ]}}'];
  for (const text of [...texts, '{"hooks":{"Stop":[]},"hooks":{\n}}']) {
    assert.equal(JSON.parse(put(text).text).hooks.Stop.length, 1);
    assert.equal(take(put(text)), text);
  }
});

Deno.test("added entries follow the file's indentation and line endings", () => {
  for (const [indent, lineEnd] of [["\t", "\n"], ["    ", "\r\n"], ["", ""]]) {
    const style = (value) => JSON.stringify(value, null, indent).replaceAll("\n", lineEnd);
    const { text } = put(style({ hooks: { Stop: [OTHER] }, permissions: {} }));
    assert.equal(text, style(JSON.parse(text)));
  }
});

Deno.test("a value of the wrong kind, or a comment, is refused where it stands", () => {
  assert.throws(() => put('{\n  "hooks": []\n}'), /line 2, column 12: "hooks" should be an object/);
  assert.throws(() => put('{"permissions": {"allow": "x"}}'), /column 27: "permissions.allow" should be a list/);
  assert.throws(() => put("{\n// mine\n}"), /line 2, column 1: JSON allows no comments/);
  const codex = new JsonFile("hooks.json", '{"$schema": "x"}');
  assert.throws(
    () => putHooks(codex, CODEX_SETTINGS, HOOKS, WORDS),
    /Codex ignores the whole file over the key "\$schema"/,
  );
});

Deno.test("a hook of ours keeps its place when it changes, and loses its duplicates", () => {
  const old = { type: "command", command: "'/old home/bin/mo' hook --host codex" };
  const stop = [{ hooks: [old, OTHER.hooks[0]] }, OTHER, { hooks: [old] }];
  const file = new JsonFile("hooks.json", JSON.stringify({ hooks: { Stop: stop } }));
  putHooks(file, CODEX_SETTINGS, HOOKS, ["/new/bin/mo", "hook", "--host", "codex"]);
  const commands = () => file.get(["hooks", "Stop"]).map(({ hooks }) => hooks.map(({ command }) => command));
  assert.deepEqual(commands(), [["/new/bin/mo hook --host codex", "notify"], ["notify"]]);
  takeHooks(file, CODEX_SETTINGS, hookedEvents());
  assert.deepEqual(commands(), [["notify"], ["notify"]]);
});

Deno.test("a Windows command is quoted for PowerShell only if it must be", () => {
  assert.equal(windowsLine(["C:\\mo\\mo.exe", "hook"]), "C:\\mo\\mo.exe hook");
  assert.equal(windowsLine(["C:\\O'Neil’s $x\\mo.exe", "hook"]), "& 'C:\\O''Neil’’s $x\\mo.exe' hook");
});

Deno.test("under a plain path a hook's command needs no quotes, so cmd.exe can start it too", () => {
  for (const kind of ["binary", "bundle"]) {
    const { hookWords } = layoutOf("C:/Users/ada/.mo", kind);
    assert.equal(CODEX_SETTINGS.handler(hookWords).commandWindows, hookWords.join(" "));
  }
});

Deno.test("no allow rule covers a command that gives consent or runs something", () => {
  const commands = CLAUDE_SETTINGS.rules.current("& 'C:/a b/mo.exe'").filter((rule) => !rule.startsWith("Edit"));
  assert.ok(commands.includes("PowerShell(& 'C:/a b/mo.exe' step *)"));
  assert.ok(commands.includes("Bash('C:/a b/mo.exe' brain step *)"));
  for (const rule of commands) assert.match(rule, /mo\.exe' (?:step|brain step|match|show|list|validate) \*\)$/);
});

Deno.test("any bytes survive being read as text and written back", () => {
  const marks = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
  const mixed = fc.array(
    fc.oneof(fc.uint8Array(), fc.string({ unit: "binary" }).map((s) => new TextEncoder().encode(s))),
  );
  fc.assert(
    fc.property(marks, mixed, (mark, pieces) => {
      const bytes = new Uint8Array([...mark, ...pieces.flatMap((piece) => [...piece])]);
      assert.deepEqual(encodeExact(decodeExact(bytes)), bytes);
    }),
    RUNS,
  );
});

Deno.test("a block comes out of any text without a trace", () => {
  const pieces = fc.constantFrom("# Notes", "中文", " ", "\n", "\n", "\r\n", "\r", "```", "~~~", "<!-- x -->");
  fc.assert(
    fc.property(fc.array(pieces).map((all) => all.join("")), (text) => {
      const once = withBlock(text, "one\ntwo");
      assert.equal(withBlock(once, "one\ntwo"), once);
      assert.equal(withoutBlock(once), text);
    }),
    { ...RUNS, numRuns: RUNS.numRuns * 10 },
  );
});

Deno.test("text beside a sentinel that has lost its partner, or quoted in a code block, is kept", () => {
  const [begin] = withBlock("", "x").split("\n");
  assert.equal(withoutBlock(withBlock(`top\n${begin}\nmine\n`, "x")), "top\nmine\n");
  const quoted = `\`\`\`\n${withBlock("", "an example")}\`\`\`\n`;
  assert.equal(withBlock(quoted, "x"), `${quoted}\n${withBlock("", "x")}`);
});

Deno.test("a diff names the file as it is spelt", () => {
  assert.equal(unifiedDiff("/家/a", "x\n", "y\n"), "--- /家/a\n+++ /家/a\n@@ -1,1 +1,1 @@\n-x\n+y\n");
  assert.match(unifiedDiff("a", undefined, "y\n"), /^--- \/dev\/null\n\+\+\+ a\n/);
  assert.equal(unifiedDiff("a", "x", "x"), "");
});

Deno.test("taking a hook out of Codex leaves later ones in position, or says that they moved", () => {
  const [ours, theirs] = [CODEX_SETTINGS.handler(["/bin/mo", "hook", "--host", "codex"]), OTHER.hooks[0]];
  for (
    const [before, after, displacements] of [
      [[[theirs], [ours]], [[theirs]], []],
      [[[ours], [ours], [theirs]], [[], [], [theirs]], ["kept in place", "kept in place"]],
      [[[theirs, ours], [theirs]], [[theirs], [theirs]], []],
      [[[ours, theirs]], [[theirs]], ["moved"]],
    ]
  ) {
    const file = new JsonFile("hooks.json", JSON.stringify({ hooks: { Stop: before.map((hooks) => ({ hooks })) } }));
    assert.deepEqual(takeHooks(file, CODEX_SETTINGS, hookedEvents()), displacements);
    assert.deepEqual(file.get(["hooks", "Stop"]).map(({ hooks }) => hooks), after);
  }
});
