// Each of Codex's subagents has a rollout of its own, among those of the conversations.
import { asNumber, asObject, asString } from "../../system/json.ts";
import type { Subagents } from "../host.ts";
import { recordsIn } from "../records.ts";
import { rolloutsNear } from "./rollout_files.ts";

export const CODEX_SUBAGENTS: Subagents = {
  filesOf(transcript, { subagents, timestamp }) {
    return rolloutsNear(transcript, Date.parse(timestamp) || 0)
      .filter((path) => subagents.some((id) => id && path.endsWith(`${id}.jsonl`)));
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
