// `mo learn` with nobody waiting for it. What comes of it is left for a hook to tell.
import { addUsage, type Launcher, NO_USAGE } from "../../hosts/launch.ts";
import { type Head, withMemory } from "../../memory/mod.ts";
import { amendAutoLearn, hasStopped, mentionAutoLearn, type Occasion } from "../../patterns/auto_learn.ts";
import { anyLauncher } from "../../patterns/model_call.ts";
import { withRecorder } from "../../patterns/recorder.ts";
import { readConfig } from "../../system/config.ts";
import { describeError } from "../../system/errors.ts";
import { acquireLock, isLocked } from "../../system/lock.ts";
import { join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { redact } from "../../text/redact.ts";
import type { HostName } from "../../turns/turn.ts";
import { askForAnswer, prepareStudy, takeAnswer } from "./learn.ts";

type News = Required<Head>["lesson"];

/** Another project's call may be ahead of this one. */
const WAIT_MS = 40 * 60_000;

const lockPath = (home: string): string => join(home, "learn.lock");

export const isLearning = (home: string): boolean => isLocked(lockPath(home));

const failed = (cause: string): News => ({ rules: [], patterns: [], failure: redact(cause) });

/** Unasked, it does not speak again of what was already waiting for the user. */
async function learn(scope: Scope, launcher: Launcher | undefined, occasion: Occasion): Promise<News> {
  const study = await prepareStudy(scope, {});
  if (study.request.turns.size === 0) return { rules: [], patterns: [] };
  const answer = await askForAnswer(launcher, study.request, {});
  if (!answer.ok) return failed(answer.cause);
  const known = occasion === "asked" ? [] : await withMemory(scope, async (memory) => [
    ...(await memory.ruleRecords()).keys(),
    ...(await memory.patterns()).flatMap(({ id, learned }) => learned ? id : []),
  ]);
  const { rules, routines } = await takeAnswer(study, answer.value);
  return {
    rules: rules.map(({ id }) => id).filter((id) => !known.includes(id)),
    patterns: routines.map(({ patternId }) => patternId).filter((id) => !known.includes(id)),
  };
}

export async function learnInBackground(scope: Scope, host: HostName | undefined, occasion: Occasion): Promise<void> {
  const config = readConfig(scope.home);
  const launcher = anyLauncher(config, host);
  const spent = { calls: 0, usage: NO_USAGE, costUsd: 0 };
  const metered: Launcher | undefined = launcher && {
    ...launcher,
    async launch(request) {
      const result = await launcher.launch(request);
      spent.calls++;
      spent.usage = addUsage(spent.usage, result.usage);
      spent.costUsd += result.costUsd ?? 0;
      return result;
    },
  };
  const lock = await acquireLock(lockPath(scope.home), WAIT_MS);
  try {
    const news = await learn(scope, metered, occasion).catch((error) => failed(describeError(error)));
    await withRecorder(scope, async ({ head }, transaction) => {
      if (occasion === "asked") {
        const isNews = !news.failure && await mentionAutoLearn(transaction, config);
        return void (head.lesson = { ...news, ...(isNews && { automatic: "mention" }) });
      }
      const state = await amendAutoLearn(transaction, ({ calls, tokens, costUsd }) => ({
        calls: calls + spent.calls,
        tokens: tokens + spent.usage.input + spent.usage.output,
        costUsd: costUsd + spent.costUsd,
      }));
      const hasNews = news.failure || news.rules.length + news.patterns.length > 0;
      if (hasNews) head.lesson = { ...news, automatic: news.failure && hasStopped(state) ? "stopped" : "ran" };
    });
  } finally {
    lock.close();
  }
}
