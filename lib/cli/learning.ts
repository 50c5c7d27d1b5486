// Having a model read the history while a person waits, as `mo learn` and `mo review` both do.
import type { ModelAnswer } from "../drafts/model/answer.ts";
import { askForAnswer, type Study } from "../drafts/model/learn.ts";
import { sizeOfRequest } from "../drafts/model/request.ts";
import type { Launcher } from "../hosts/launch.ts";
import { transact } from "../memory/mod.ts";
import { mentionAutoLearn } from "../patterns/auto_learn.ts";
import type { Answer } from "../patterns/model_call.ts";
import { readConfig } from "../system/config.ts";
import { plural } from "../text/columns.ts";
import type { HostName } from "../turns/turn.ts";
import { print } from "./output.ts";
import { waitForModel } from "./progress.ts";

export function sizeOf({ request }: Study): string {
  const [{ turns, available }, { kilobytes, tokens }] = [request, sizeOfRequest(request)];
  const count = turns.size < available ? `${turns.size} of ${available} requests` : plural(turns.size, "request");
  return `a summary of ${count} (${kilobytes} KB, about ${tokens} tokens)`;
}

export function sendingNotice(study: Study, hostTitle: string): string {
  return `This sends ${sizeOf(study)} to ${hostTitle}, in one call on your own account.`;
}

/** The host of the latest request. */
export function usualHost({ request }: Study): HostName | undefined {
  return [...request.turns.values()].at(-1)?.host;
}

export function waitForAnswer(
  launcher: Launcher | undefined,
  { request }: Study,
  model?: string,
): Promise<Answer<ModelAnswer>> {
  const activity = "A model is reading your history, which can take a few minutes";
  return waitForModel(activity, (signal) => askForAnswer(launcher, request, { model, signal }));
}

/** Says once that the setting exists. */
export async function printAutoLearnHint(home: string): Promise<void> {
  if (!await transact(home, (transaction) => mentionAutoLearn(transaction, readConfig(home)))) return;
  print("To let mo make this call by itself, at most once a day, run\n  mo config set auto_learn true", "dim");
}
