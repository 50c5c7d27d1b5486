import assert from "node:assert/strict";
import { isLearning } from "../../lib/drafts/model/background.ts";
import { committing } from "../support/conversation.ts";
import { install } from "../support/installed.ts";
import { eventually } from "../support/processes.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { shell } from "./support/script.ts";

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: mo learn is one call that holds what --dry-run showed, and that is no turn of the user's`, async () => {
    using box = hostSandbox();
    committing(box, 2, { day: "2026-03-01" });
    committing(box, 1).turn("never sign the commits", []);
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

  Deno.test(`${name}: mo learn and a yes, typed in a conversation, make one call that outlives it`, async () => {
    using box = hostSandbox();
    committing(box, 1).turn("never sign the commits", []);
    await box.mo(["scan"]);
    const [{ id: turn }] = (await box.json(["learn", "--dry-run", "--json"])).turns;
    const rules = [{ rule: "Do not sign commits.", evidence: [{ turn, quote: "never sign the commits" }] }];
    const isDigest = ({ text }) => text.includes("The digest ends here.");
    const script = (request) => isDigest(request) ? JSON.stringify({ rules }) : shell("echo done > note.txt");
    await using host = await startHost(name, box, (request) => request.step > 0 ? "Done." : script(request));
    await install(box, [`--target=${name}`]);
    await host.approveHooks();
    const { session: resume } = await host.ask("write a note");
    assert.match((await host.ask("mo learn", { resume })).systemMessages.join(), /This sends a summary/);
    assert.equal(host.requests.filter(isDigest).length, 0);
    await host.ask("mo yes", { resume });
    await eventually(() => host.requests.some(isDigest) && !isLearning(box.moHome));
    assert.match((await host.ask("write another", { resume })).systemMessages.join(), /Do not sign commits\./);
    assert.equal(host.requests.filter(isDigest).length, 1);
  });
}
