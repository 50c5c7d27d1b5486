import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { step, yamlOf } from "../workflow/builders.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { read } from "./support/script.ts";

const COMMAND = "echo a b | awk '{print $2}'";
const NOTE = "Keep $ARGUMENTS, ${CLAUDE_SESSION_ID} and !`touch ran` as they are.";

const WORKFLOW = yamlOf([
  step("greet", [], { prompt: "Greet the ferns for {{input}}" }),
  { id: "cut", kind: "tool", tool: "shell", params: { cmd: COMMAND }, depends_on: ["greet"] },
  step("note", ["cut"], { prompt: NOTE }),
], { name: "ferns" });

for (const [name, sign, folder] of [["claude", "/", ".claude"], ["codex", "$", ".agents"]]) {
  for (const global of [false, true]) {
    Deno.test(`${name}: a skill exported ${global ? "globally" : "to a project"} arrives intact, without mo`, async () => {
      using box = hostSandbox();
      box.write(join(box.moHome, "workflows/ferns.yaml"), WORKFLOW);
      await box.mo(["export", "ferns", "--to=skill", `--target=${name}`, ...global ? ["--global"] : []]);
      Deno.removeSync(box.moHome, { recursive: true });
      const skill = join(global ? box.home : box.project, folder, "skills/ferns");
      await using host = await startHost(name, box, ({ step }) => step === 0 ? read(join(skill, "steps.md")) : "Done.");
      await host.ask(`${sign}ferns one two three`);

      const [{ text }, { lastToolResult }] = host.requests;
      for (const part of ["Greet the ferns for [the user's request]", "one two three", skill]) {
        assert.ok(text.includes(part), part);
      }
      for (const part of [COMMAND, NOTE]) assert.ok(lastToolResult.includes(part), lastToolResult);
      assert.ok(!existsSync(box.path("ran")));
    });
  }
}
