// Everything that mo has learned, in Deno KV. `transact` opens it, and `ProjectMemory` is one project's part of it.
export type { Effort, Invocation } from "../turns/evidence.ts";
export { isDrained, NO_TURNS, recount, tally } from "./counts.ts";
export { allCursors, cursorKey, cursorsIn, isCurrent, makeCursor, removeCursors, resumePoint } from "./cursors.ts";
export { DamagedStoreError } from "./database.ts";
export { isStoreFile } from "./memory_files.ts";
export { ProjectMemory, type StoredTurn } from "./project_memory.ts";
export { DecisionSchema, isRefused, NO_PATTERN, refusedRules } from "./records.ts";
export type {
  AutoLearnState,
  Cursor,
  Decision,
  Head,
  JudgeCase,
  JudgeState,
  Learned,
  LiveGroup,
  Pattern,
  Quote,
  Rule,
  RuleRecord,
  Sample,
  Verdict,
} from "./records.ts";
export { everyTurn, readSnapshot, type Snapshot } from "./snapshot.ts";
export {
  asScan,
  deletedByUpgrade,
  hasStore,
  isScanning,
  needsTidying,
  RebuildPendingError,
  rebuildStore,
  type StoreOptions,
  storeUsage,
  tidyStore,
  transact,
  withMemory,
} from "./store.ts";
export type { Transaction } from "./transaction.ts";
