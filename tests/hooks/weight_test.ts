// A package or a `node:` module costs a hook a quarter of its time or more, so an ordinary turn must load none.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PARTS, readBundle } from "../../lib/install/bundle.ts";
import { bundleArguments } from "../../lib/system/detach.ts";
import { readLog } from "../../lib/system/log.ts";
import { Conversation, edit, standing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

/** For the entry and one part of the bundle: each import from outside the project, as Deno itself reads the source. */
async function outsideImports(box, root, part) {
  const { stdout, stderr } = await box.run([Deno.execPath(), "info", "--json", "main.ts"], { cwd: root });
  assert.ok(stdout, stderr);
  const modules = new Map(JSON.parse(stdout).modules.map((module) => [module.specifier, module]));
  const urlOf = (path) => pathToFileURL(join(root, path)).href;
  const apart = PARTS.filter(({ name }) => name !== part).map(({ source }) => urlOf(source));
  const [reached, found] = [new Set([urlOf("main.ts")]), []];
  for (const url of reached) {
    for (const { specifier, code, isDynamic = false } of modules.get(url).dependencies ?? []) {
      if (!code || (isDynamic && apart.includes(code.specifier))) continue;
      if (code.specifier.startsWith("file:")) reached.add(code.specifier);
      else found.push({ specifier, isDynamic, by: url.slice(urlOf("").length) });
    }
  }
  assert.ok(reached.has(urlOf(`hooks/${part}.ts`)));
  return found;
}

Deno.test("the prompt and tool hooks import no package and no node: module", async () => {
  using box = new Sandbox();
  for (const part of ["prompt", "tool_use"]) {
    assert.deepEqual(await outsideImports(box, ROOT, part), [], "put it in one of PARTS, in lib/install/bundle.ts");
  }
});

Deno.test("the Stop hook imports only valibot, and node: modules on demand", async () => {
  using box = new Sandbox();
  const isAllowed = ({ specifier, isDynamic }) =>
    specifier === "valibot" || (isDynamic && specifier.startsWith("node:"));
  assert.deepEqual((await outsideImports(box, ROOT, "stop")).filter((found) => !isAllowed(found)), []);
});

Deno.test("the guard sees an import however it gets there", async () => {
  using box = new Sandbox();
  for (const name of "deno.json deno.lock main.ts hooks lib agents workflows".split(" ")) {
    cpSync(join(ROOT, name), box.path(name), { recursive: true });
  }
  const additions = {
    "hooks/prompt.ts": 'import "yaml";',
    "hooks/boundary.ts": 'await import("node:path");',
    "lib/system/json.ts": 'export { parse } from "valibot";',
    "lib/workflow/matching/matcher.ts": 'import "../../hosts/json_file.ts";',
  };
  for (const [path, line] of Object.entries(additions)) box.write(path, `${box.read(path)}${line}\n`);
  const found = (await outsideImports(box, box.project, "prompt")).map(({ specifier }) => specifier);
  assert.deepEqual(found.sort(), ["jsonc-parser", "node:path", "valibot", "yaml"]);
});

Deno.test("an ordinary turn needs no other part of the bundle", async () => {
  using box = new Sandbox();
  const bundle = readBundle(join(ROOT, "dist"));
  const pathOf = (name) => join(box.root, "bundle", name);
  for (const [name, text] of bundle) box.write(pathOf(name), text);
  const talk = new Conversation(box);
  async function turn(prompt) {
    const words = [Deno.execPath(), ...bundleArguments(pathOf("mo.js")), "hook"];
    const payload = { session_id: talk.id, transcript_path: talk.path, prompt };
    const send = (hook_event_name) => box.run(words, { stdin: JSON.stringify({ ...payload, hook_event_name }) });
    await send("UserPromptSubmit");
    talk.turn(prompt, [edit("page.ts")]);
    await send("Stop");
  }
  // The first prompt indexes the library.
  await turn("make the header of the page blue");
  for (const name of bundle.keys()) if (!/^(?:mo|prompt|stop)\b|\.txt$/.test(name)) Deno.removeSync(pathOf(name));
  await turn("给订单列表加一个按日期筛选的功能");
  await turn("rename the variable that counts visitors");
  assert.deepEqual(readLog(box.moHome), []);
  assert.equal((await standing(box)).length, 3);
});
