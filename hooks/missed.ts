// What Stop says about steps that were left out.
import type { Miss } from "../lib/observe/observer.ts";
import type { HookReply } from "./event.ts";
import { NOTICES } from "./wording.ts";

/** `isRepeat` means that a hook has sent the model back in this turn already, so this one must not. */
export function missedReply({ workflow, steps, delivery, strict, language }: Miss, isRepeat: boolean): HookReply {
  const list = steps.map(({ id, commands }) => commands.length > 0 ? `${id} (${commands.join("; ")})` : id).join(", ");
  const say = NOTICES(language);
  if (!strict || isRepeat) return { notice: say.missed(workflow, list, delivery) };
  return {
    notice: say.sentBack(workflow, list, delivery),
    sendBack: `mo: the workflow "${workflow}" has this before ${delivery}, and it was left out: ${list}. ` +
      `Do it now and report the result. Do not undo or repeat ${delivery}.`,
  };
}
