import { MemoryFiles } from "../memory/memory_files.ts";

/** Whether anything was ever stored. Opening the store would create it. */
export function hasStore(home: string): boolean {
  const files = new MemoryFiles(home);
  return (["kv", "log", "backup"] as const).some((file) => files.sizeOf(file) > 0);
}
