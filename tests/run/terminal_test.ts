import assert from "node:assert/strict";
import { MO, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { yamlOf } from "../workflow/builders.ts";
import { shellStep } from "./scripted.ts";

slowTest("the line for running steps gives way to a question, which SIGTERM ends", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  const schema = { answer: { type: "enum", choices: ["go"] } };
  const file = box.write(
    "flow.yaml",
    yamlOf([
      shellStep("build", "until test -f built; do sleep 0.05; done"),
      { id: "ask", kind: "input", prompt: "Ship?", schema, depends_on: ["build"], route: [{ when: "go", to: "ship" }] },
      shellStep("ship", "true"),
    ]),
  );
  await using terminal = await inTerminal(box, ["run", file], {}, [
    "sh",
    "-c",
    'echo $$ > pid; exec "$@"',
    "sh",
    ...MO,
  ]);
  await terminal.when(/build .* 0 done/);
  box.write("built", "");
  await terminal.when(/Ship\?[^]*answer/);
  Deno.kill(Number(box.read("pid")), "SIGTERM");
  await terminal.when(/cancelled[^]*exit 1/);
  assert.doesNotMatch(await terminal.screen(), /0 done/);
});
