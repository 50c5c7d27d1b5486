import { asNumber, asObject, asString, type JsonObject } from "../../system/json.ts";
import type { HostReader, Subagents } from "../host.ts";
import { recordsIn } from "../records.ts";
import { CodexLineReader, isCodexLine } from "./line_reader.ts";
import { latestRollout, rolloutsNear, sequelsOf } from "./rollout_files.ts";
import { hookedCall } from "./tool_input.ts";

/** A child's rollout opens with a copy of its parent's history, which is left out. */
function* ownRecords(path: string, mustHold?: RegExp): Generator<[number, JsonObject]> {
  let firstOwn: number | undefined;
  let line = 0;
  for (const record of recordsIn(path, mustHold)) {
    firstOwn ??= asNumber(asObject(record.payload).subagent_history_start_ordinal);
    if (asNumber(record.ordinal) >= firstOwn) yield [line, record];
    line++;
  }
}

const CODEX_SUBAGENTS: Subagents = {
  filesOf(transcript, { subagents, timestamp }) {
    return rolloutsNear(transcript, Date.parse(timestamp) || 0)
      .filter((path) => subagents.some((id) => id && path.endsWith(`${id}.jsonl`)));
  },
  ownRecords,
  mainTranscript: latestRollout,
  usageIn: (path) =>
    [...ownRecords(path, /"(?:session_meta|token_usage_record|item_completed)"/)].map(([, { timestamp, payload }]) => {
      const { usage, item } = asObject(payload);
      return {
        timestamp: asString(timestamp),
        tokens: asNumber(asObject(usage).total_tokens),
        toolCalls: /^(?:CommandExecution|FileChange|McpToolCall)$/.test(asString(asObject(item).type)) ? 1 : 0,
      };
    }),
};

export const CODEX_READER: HostReader = {
  transcripts: {
    isOwn: isCodexLine,
    reader: (conversation) => new CodexLineReader(conversation),
    sequelsOf,
    readCall: hookedCall,
  },
  subagents: CODEX_SUBAGENTS,
};
