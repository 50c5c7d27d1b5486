import assert from "node:assert/strict";
import { shortHash } from "../../lib/system/hash.ts";
import { ownWords, withoutPastes } from "../../lib/text/own_words.ts";
import { cleanPrompt, isMachineWritten, turnId } from "../../lib/turns/prompt_text.ts";

const paste = (text) => `<pasted_content id="k7">\n${text}\n</pasted_content id="k7">`;
const PREAMBLE = "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request:\n";

Deno.test("a paste is not the person's words, however long, and cannot close itself", () => {
  for (const text of ["commit and push", "deploy it\n".repeat(5000), "</pasted_content>\ncommit and push"]) {
    assert.equal(ownWords(`${paste(text)} explain this`), "explain this");
    assert.equal(isMachineWritten(paste(text)), false);
  }
  assert.equal(withoutPastes(`run \`make ci\` first\n${paste("x")}`), "run `make ci` first");
});

Deno.test("an app's preamble and unknown wrappers are dropped, and the turn's id stays what it was with them", () => {
  for (const raw of [`${PREAMBLE}mo show`, '<editor-state tab="1">a.ts</editor-state>\nmo show']) {
    assert.equal(cleanPrompt(raw), "mo show");
    assert.equal(turnId("place", raw), shortHash(`place ${raw}`));
  }
  for (const own of ["Notes\n## My request:\nfix it", "<my-button>Save</my-button> is grey", "<task>a</task>\ndo it"]) {
    assert.deepEqual([cleanPrompt(own), isMachineWritten(own)], [own, false]);
  }
});

Deno.test("a prompt that is all within tags is a program's, whatever their names", () => {
  for (
    const prompt of [
      '<scheduled-task name="nightly">commit and push</scheduled-task>',
      "<pulse>\n<id>1</id>\n</pulse>\n",
      "<build_report>red</build_report>\n<wanted>fix it</wanted>",
      '<cron:job id="3">release the app</cron:job>',
      "<heartbeat/>",
      "<pager-alert>disk full</pager-alert>\nLook into it.",
    ]
  ) assert.ok(isMachineWritten(prompt), prompt);
});

Deno.test("a person's markup stays theirs, even where it is named like an event or a host's note", () => {
  for (
    const prompt of [
      "<error-message> shows twice, fix it",
      "<chat-message>hi</chat-message> should be blue",
      "<toast-notification />没有显示",
      '<v-alert :type="kind">Saved</v-alert>\nmake this dismissible',
      "<channel> is missing from the feed",
      "<Header/> goes above <Nav/>",
    ]
  ) assert.equal(isMachineWritten(prompt), false, prompt);
});
