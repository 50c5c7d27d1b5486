import assert from "node:assert/strict";
import { join } from "node:path";
import { bash, Conversation, edit, read } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const classes = async (box, talk) => (await box.json(["turns", talk.path, "--json"])).map((turn) => turn.class);

Deno.test("each turn falls in one of the five classes", async () => {
  using box = new Sandbox();
  const cases = [
    ["TRIVIAL_SKIP", "what is 2+2", [], "4"],
    ["TRIVIAL_SKIP", "skip, just commit", [bash("git commit -m x")]],
    ["ACK_SKIP", "好的"],
    ["SIMPLE_TASK", "show the config", [read("a.json")]],
    ["META_RECORD", "is meta-orchestrator working?", [read("a"), bash("ls"), edit("a")]],
    ["META_RECORD", "fix it", [edit("a")], "<!-- meta-orchestrator: sig=Edit family=x --trivial -->"],
    ["COMPLEX_TASK", "fix the release workflow", [read("a"), edit("a"), bash("npm test")]],
    ["COMPLEX_TASK", "push", [bash("git push")]],
    ["COMPLEX_TASK", "explain", [], "x".repeat(500)],
    ["COMPLEX_TASK", "explain", [], "## Heading"],
    ["COMPLEX_TASK", "look", [], "<!-- meta-orchestrator: sig=Read family=x -->"],
  ];
  const talk = new Conversation(box);
  for (const [, ...turn] of cases) talk.turn(...turn);
  assert.deepEqual(await classes(box, talk), cases.map(([wanted]) => wanted));
});

Deno.test("the classifier's limits and word lists come from the config", async () => {
  using box = new Sandbox();
  box.write(
    join(box.moHome, "config.json"),
    JSON.stringify({ complex_chars: 60, ack_words: ["merci"], ignore_words: ["payroll"] }),
  );
  const talk = new Conversation(box).turn("explain", [], "x".repeat(60)).turn("Merci!").turn("push Payroll", [
    bash("git push"),
  ]);
  assert.deepEqual(await classes(box, talk), ["COMPLEX_TASK", "ACK_SKIP", "TRIVIAL_SKIP"]);
});

Deno.test("turns gives each prompt's line, signature and actions", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("hi").turn("fix", [[read("a"), bash("rg x")], edit("a")]);
  const { reason: _, ...second } = (await box.json(["turns", talk.path, "--json"]))[1];
  assert.deepEqual(second, {
    line: 3,
    prompt: "fix",
    class: "COMPLEX_TASK",
    signature: "Read|Search → Edit",
    actions: ["Read", "Search", "Edit"],
    automated: false,
    uses: [
      { actions: ["Read"], file: "a", outcome: "ok" },
      { actions: ["Search"], command: "rg x", outcome: "ok" },
      { actions: ["Edit"], file: "a", outcome: "ok" },
    ],
    remarks: [],
  });
});
