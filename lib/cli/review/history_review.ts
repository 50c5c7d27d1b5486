// What comes before the proposals: reading what is new, and offering to have a model read it too.
import { isLearning } from "../../drafts/model/background.ts";
import { prepareStudy, type Study, takeAnswer } from "../../drafts/model/learn.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import type { Launcher } from "../../hosts/launch.ts";
import { withMemory } from "../../memory/mod.ts";
import { isWorthOffering } from "../../patterns/auto_learn.ts";
import { anyLauncher } from "../../patterns/model_call.ts";
import { withRecorder } from "../../patterns/recorder.ts";
import { readConfig } from "../../system/config.ts";
import { UserError } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { plural } from "../../text/columns.ts";
import { askYesOrNo } from "../ask.ts";
import { printAutoLearnHint, sendingNotice, usualHost, waitForAnswer } from "../learning.ts";
import { orWarn, print } from "../output.ts";
import { pastConversations, readConversations } from "../scanning.ts";

const MIN_REQUESTS = 3;

/** Reads this project's conversations, and no other's: the person may have said no to reading them all. */
export async function readNewConversations(scope: Scope): Promise<void> {
  const report = await orWarn(() => readConversations(scope, pastConversations(), { only: scope.project.id }));
  if (report?.recorded) print(`Read ${plural(report.turns, "request")} from your past conversations here.`);
}

async function learn(study: Study, launcher: Launcher): Promise<void> {
  const answer = await waitForAnswer(launcher, study);
  if (!answer.ok) {
    throw new UserError(`Cannot learn: ${answer.cause}`, {
      remedy: "`mo learn` tries again. For now, here is what mo found by itself.",
    });
  }
  const { rules, routines } = await takeAnswer(study, answer.value);
  print(`The model found ${plural(rules.length, "rule")}, and wrote ${plural(routines.length, "workflow")}.`, "bold");
  await printAutoLearnHint(study.scope.home);
}

/** Offers `mo learn`, if it is worth a call. False if the person quits. */
export async function offerLearning(scope: Scope): Promise<boolean> {
  if (!isWorthOffering(await withMemory(scope, (memory) => memory.head())) || isLearning(scope.home)) return true;
  const study = await prepareStudy(scope, {});
  if (study.request.turns.size < MIN_REQUESTS) return true;
  const launcher = anyLauncher(readConfig(scope.home), usualHost(study));
  if (!launcher) {
    print("`mo learn` could have a model look too, but neither claude nor codex is on PATH.", "dim");
    return true;
  }
  const agrees = await askYesOrNo(
    "Have a model find your rules and workflows? mo finds few by itself.\n" +
      `${sendingNotice(study, HOSTS[launcher.host].title)} \`mo learn --dry-run\` shows every byte.`,
  );
  if (agrees) await orWarn(() => learn(study, launcher));
  if (agrees === false) {
    await withRecorder(scope, ({ head }) => Promise.resolve(head.unlearnedWhenAsked = head.unlearned ?? 0));
    print("Nothing was sent. `mo learn` does it whenever you like.", "dim");
  }
  return agrees !== undefined;
}
