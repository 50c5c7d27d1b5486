import { type Invocation, type LiveGroup, NO_PATTERN, ProjectMemory, rebuildStore, transact } from "../memory/mod.ts";
import { DEFAULT_CONFIG } from "../system/config.ts";
import { didAnything } from "../turns/tool_call.ts";
import { CAPACITY, SAMPLES } from "./grouping/live_groups.ts";
import { sampleOf } from "./grouping/sample.ts";
import { Recorder } from "./recorder.ts";

export interface RepairReport {
  rows: number;
  /** What was wrong and has been put right, in sentences. */
  mended: string[];
  /** The damaged files that are being kept. */
  kept: string[];
}

/** The counted turns, pattern by pattern. */
async function* turnsByPattern(memory: ProjectMemory): AsyncGenerator<[id: number, Invocation[]]> {
  let current: [number, Invocation[]] | undefined;
  for await (const [id, turn] of memory.eachInvocation()) {
    if (id === NO_PATTERN) continue;
    if (current && current[0] !== id) yield current;
    if (current?.[0] === id) current[1].push(turn);
    else current = [id, [turn]];
  }
  if (current) yield current;
}

function agrees({ samples }: LiveGroup, turns: Invocation[]): boolean {
  return samples.every((sample) => {
    const turn = turns.find(({ id }) => id === sample[0]);
    return turn && JSON.stringify(sampleOf(turn)) === JSON.stringify(sample);
  });
}

/** Makes the samples and signatures by which turns find their pattern follow the stored turns. Tells if they did not. */
async function mendGrouping(memory: ProjectMemory): Promise<boolean> {
  const recorder = await Recorder.open(memory, DEFAULT_CONFIG.threshold);
  const stored = new Map((await memory.liveGroups()).map((group) => [group.id, group]));
  const [live, absent]: [LiveGroup[], LiveGroup[]] = [[], []];
  let agreeing = 0;
  for await (const [id, all] of turnsByPattern(memory)) {
    for (const turn of all) await recorder.indexSignatures(turn, id);
    const [group, turns] = [stored.get(id), all.filter(didAnything)];
    if (group && agrees(group, all)) {
      live.push(group);
      agreeing++;
    } else if (turns.length > 0 && (group || stored.size < CAPACITY)) {
      const ends = turns.filter((_, i) => i < SAMPLES / 2 || i >= turns.length - SAMPLES / 2);
      (group ? live : absent).push({ id, size: turns.length, samples: ends.map(sampleOf) });
    }
  }
  memory.setLiveGroups([...live, ...absent.reverse()].slice(0, CAPACITY));
  return agreeing < stored.size || absent.length > 0;
}

/** Checks both copies of the store and all that is worked out from the turns, and mends what does not agree. */
export async function repair(home: string): Promise<RepairReport> {
  const { rows, projects, faults, kept } = await rebuildStore(home);
  let wasAmiss = false;
  for (const id of projects) {
    if (await transact(home, (transaction) => mendGrouping(new ProjectMemory(transaction, id)))) wasAmiss = true;
  }
  return { rows, mended: wasAmiss ? [...faults, "Some grouping samples did not agree with the turns."] : faults, kept };
}
