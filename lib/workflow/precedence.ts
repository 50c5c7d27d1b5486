import { basename } from "../system/path.ts";
import { type Source, withoutEnding } from "./folders.ts";

interface Named {
  name: string;
  path: string;
  source: Source;
}

export interface Ranked<T> {
  /** One workflow for each name. */
  winners: T[];
  /** Those hidden by a workflow of the same name from a nearer source. */
  shadowed: T[];
  /** Those whose name another file in their own folder has, which is a mistake. */
  clashes: { loser: T; message: string }[];
}

/** Settles who gets each name, among workflows given nearest source first. In one folder, the file so named does. */
export function rank<T extends Named>(workflows: T[]): Ranked<T> {
  const winners = new Map<string, T>();
  const result: Omit<Ranked<T>, "winners"> = { shadowed: [], clashes: [] };
  for (const workflow of workflows) {
    const { name, path, source } = workflow;
    const holder = winners.get(name);
    if (!holder) winners.set(name, workflow);
    else if (holder.source !== source) result.shadowed.push(workflow);
    else {
      const [winner, loser] = withoutEnding(basename(path)) === name ? [workflow, holder] : [holder, workflow];
      winners.set(name, winner);
      result.clashes.push({ loser, message: `The name "${name}" is taken by ${basename(winner.path)}` });
    }
  }
  return { winners: [...winners.values()], ...result };
}
