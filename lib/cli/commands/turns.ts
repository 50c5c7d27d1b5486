import { HOSTS } from "../../hosts/hosts.ts";
import { requestsIn } from "../../hosts/requests.ts";
import { Transcript } from "../../hosts/transcript.ts";
import { readConfig } from "../../system/config.ts";
import { UserError } from "../../system/errors.ts";
import { located, statIfExists } from "../../system/files.ts";
import { resolve } from "../../system/path.ts";
import { plural } from "../../text/columns.ts";
import { oneLine, printable } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { classify } from "../../turns/classifier.ts";
import { briefSignature, signatureOf } from "../../turns/signature.ts";
import { storableCall, storableRemark } from "../../turns/storable.ts";
import { type StoredCall, storedCall } from "../../turns/stored_calls.ts";
import { actionsOf, wentWrong } from "../../turns/tool_call.ts";
import type { Remark } from "../../turns/turn.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { print, printJson, warn } from "../output.ts";

/** What went wrong and what the person said, in the order that it happened. */
function eventsOf(uses: StoredCall[], remarks: Remark[]): string[] {
  const said = remarks.map(({ kind, text, after }) => ({
    at: after,
    line: `${kind.replace("_", "-")}: ${oneLine(text, 100)}`,
  }));
  const faults = uses.flatMap((use, at) => {
    const what = oneLine(use.command ?? `${use.actions.join(", ")} ${use.file ?? ""}`, 60);
    return wentWrong(use)
      ? [{ at, line: `${use.outcome}: ${what}${use.error ? ` (${oneLine(use.error, 100)})` : ""}` }]
      : [];
  });
  return [...said, ...faults].sort((a, b) => a.at - b.at).map(({ line }) => line);
}

/** The ids of the turns that were rewound in a transcript that has been read, or in the files that carry it on. */
async function undoneIn({ path, facts, undone }: Transcript): Promise<Set<string>> {
  const ids = new Set(undone);
  for (const later of (facts.host && HOSTS[facts.host].transcripts.sequelsOf?.(resolve(path))) ?? []) {
    const sequel = new Transcript(later);
    await Array.fromAsync(sequel.turns());
    for (const id of sequel.undone) ids.add(id);
  }
  return ids;
}

export default projectCommand("turns", "Show the requests that mo finds in a transcript", ["mo turns session.jsonl"])
  .argument("<file>", "a Claude Code transcript or a Codex rollout")
  .action(async (file, options) => {
    if (!statIfExists(file)?.isFile) {
      throw new UserError(`Cannot read "${file}": no such file`, { remedy: "Name a .jsonl or .jsonl.zst transcript." });
    }
    const config = readConfig(scopeOf(options).home);
    const transcript = new Transcript(located(file));
    const requests = await Array.fromAsync(requestsIn(transcript));
    const undone = await undoneIn(transcript);
    const rows = requests.filter(({ turn }) => !undone.has(turn.id)).map(({ turn }) => {
      const verdict = classify(turn, config);
      return {
        line: turn.line,
        prompt: redact(printable(turn.prompt)),
        class: verdict.class,
        reason: redact(verdict.reason),
        signature: redact(signatureOf(turn.calls)),
        actions: actionsOf(turn).map((action) => redact(action)),
        automated: turn.automated ?? false,
        uses: turn.calls.map(storableCall).map(storedCall),
        remarks: turn.remarks.map(storableRemark),
      };
    });
    if (transcript.skippedLines > 0) warn(`Skipped ${plural(transcript.skippedLines, "unreadable line")}.`);
    if (options.json) return printJson(rows);
    for (const row of rows) {
      print(`line ${row.line}: ${oneLine(row.prompt, 100) || "(no text)"}`, "bold");
      print(`  ${row.class}: ${row.reason}${row.automated ? " (automated)" : ""}\n  ${briefSignature(row.signature)}`);
      for (const line of eventsOf(row.uses, row.remarks)) print(`  ${line}`);
    }
    print(
      rows.length > 0
        ? plural(rows.length, "request")
        : "No requests: nothing here was typed by a person and answered.",
    );
  });
