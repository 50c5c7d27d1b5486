import { Transcript } from "../../hosts/transcript.ts";
import { readConfig } from "../../system/config.ts";
import { UserError } from "../../system/errors.ts";
import { statIfExists } from "../../system/files.ts";
import { plural } from "../../text/columns.ts";
import { oneLine, printable } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { classify } from "../../turns/classifier.ts";
import { briefSignature, signatureOf } from "../../turns/signature.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { print, printJson, warn } from "../output.ts";

export default projectCommand("turns", "Show how a transcript is read", ["mo turns session.jsonl"])
  .argument("<file>", "a Claude Code transcript or a Codex rollout")
  .action(async (file, options) => {
    if (!statIfExists(file)?.isFile) {
      throw new UserError(`Cannot read "${file}": no such file`, { remedy: "Name a .jsonl or .jsonl.zst transcript." });
    }
    const config = readConfig(scopeOf(options).home);
    const transcript = new Transcript(file);
    const rows = [];
    for await (const { turn } of transcript.turns()) {
      const verdict = classify(turn, config);
      rows.push({
        line: turn.line,
        prompt: redact(printable(turn.prompt)),
        class: verdict.class,
        reason: redact(verdict.reason),
        signature: redact(signatureOf(turn.calls)),
        actions: turn.calls.map(({ action }) => redact(action)),
      });
    }
    if (transcript.skippedLines > 0) warn(`Skipped ${plural(transcript.skippedLines, "unreadable line")}.`);
    if (options.json) return printJson(rows);
    for (const row of rows) {
      print(`line ${row.line}: ${oneLine(row.prompt, 100) || "(no text)"}`, "bold");
      print(`  ${row.class}: ${row.reason}\n  ${briefSignature(row.signature)}`);
    }
    print(rows.length > 0 ? plural(rows.length, "turn") : "No turns: nothing here is a person's request with a reply.");
  });
