import assert from "node:assert/strict";
import { committing } from "../support/conversation.ts";
import { hostSandbox, startHost } from "./support/host.ts";

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: mo learn is one call that holds what --dry-run showed, and that is no turn of the user's`, async () => {
    using box = hostSandbox();
    committing(box, 3).turn("never sign the commits", []);
    await box.mo(["scan"]);
    const { request, turns } = await box.json(["learn", "--dry-run", "--json"]);
    const ids = turns.map(({ id }) => id);
    const routines = [{
      name: "ship",
      turns: ids,
      triggers: ["commit and push"],
      steps: [{ id: "push", do: "Push.", commands: ["git push"] }],
      rules: [{ rule: "Do not sign commits.", evidence: [{ turn: ids[2], quote: "never sign the commits" }] }],
    }];
    await using host = await startHost(
      name,
      box,
      () => `Here it is.\n\`\`\`json\n${JSON.stringify({ routines })}\n\`\`\``,
    );
    const learned = await box.json(["learn", "--host", name, "--yes", "--json"]);

    assert.deepEqual(learned, { routines: [{ pattern_id: 1, name: "ship" }], rules: [], dropped: [] });
    assert.equal(host.requests.length, 1);
    assert.ok(host.requests[0].text.includes(request));
    assert.deepEqual(
      host.requests[0].tools.filter((tool) => /^(?:bash|read|write|edit)$|shell|exec_command/i.test(tool)),
      [],
    );
    assert.match((await box.json(["propose", "--pattern-id", "1", "--json"])).yaml, /- Do not sign commits\./);
    assert.equal((await box.json(["scan", "--json"])).recorded, 0);
  });
}
