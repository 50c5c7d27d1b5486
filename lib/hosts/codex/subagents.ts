// Each of Codex's subagents has a rollout of its own, among those of the conversations.
import { listFolder } from "../../system/files.ts";
import { asNumber, asObject, asString } from "../../system/json.ts";
import { dirname, join } from "../../system/path.ts";
import type { Subagents } from "../host.ts";
import { recordsIn } from "../records.ts";

export const CODEX_SUBAGENTS: Subagents = {
  filesOf(transcript, { subagents, timestamp }) {
    // A child is filed under the local day it began, which may be later than its parent's.
    const days = [-1, 0, 1].map((shift) => new Date((Date.parse(timestamp) || 0) + shift * 86_400_000).toISOString());
    const folders = days.map((day) => join(transcript, "../../../..", ...day.slice(0, 10).split("-")));
    return [...new Set([dirname(transcript), ...folders])].flatMap((folder) =>
      listFolder(folder).filter(({ name }) => subagents.some((id) => id && name.endsWith(`${id}.jsonl`)))
        .map(({ name }) => join(folder, name))
    );
  },
  usageIn(path) {
    const steps = [];
    let firstOwn: number | undefined;
    for (const record of recordsIn(path, /"(?:session_meta|token_usage_record|item_completed)"/)) {
      const payload = asObject(record.payload);
      // A child's rollout opens with a copy of its parent's history.
      firstOwn ??= asNumber(payload.subagent_history_start_ordinal);
      if (asNumber(record.ordinal) < firstOwn) continue;
      steps.push({
        timestamp: asString(record.timestamp),
        tokens: asNumber(asObject(payload.usage).total_tokens),
        toolCalls: /^(?:CommandExecution|FileChange|McpToolCall)$/.test(asString(asObject(payload.item).type)) ? 1 : 0,
      });
    }
    return steps;
  },
};
