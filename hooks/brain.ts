import { brainRequestIn } from "../lib/brain/phrases.ts";
import { PROFILES } from "../lib/hosts/profiles.ts";
import { ensureOwnerKey } from "../lib/run/ownership.ts";
import { describeError } from "../lib/system/errors.ts";
import { modelCommand } from "../lib/system/model_command.ts";
import type { Language } from "../lib/text/language.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { NOTICES } from "./wording.ts";

const LEAVE = "If they are only talking about it, ignore this.";

/** Points the model to the brain dispatcher, if the prompt asks for it. */
export function offerBrain(event: HookEvent, prompt: string, language: Language): HookReply | undefined {
  const request = brainRequestIn(prompt);
  if (!request) return undefined;
  event.debug(`the prompt asks to ${request} a brain run`);
  const [mo, notices] = [modelCommand(event.scope.home), NOTICES(language)];
  const { name, title, abilities } = PROFILES[event.host];
  if (!abilities.dispatchesBrain) {
    const command = `${mo} brain ${request === "start" ? `run --host ${name} "GOAL"` : "resume"}`;
    const context =
      `mo: the user asks for a brain run. ${title} can hold a brain read-only only as a process of its own, ` +
      `so do not imitate one or run this yourself. Give them this command for a terminal, filled in: ${command}\n${LEAVE}`;
    return { notice: notices.brainInTerminal(title, command), context };
  }
  // A sandbox may keep `brain step` out of mo's home, so the key that seals a run is made here.
  try {
    ensureOwnerKey(event.scope.home);
  } catch (error) {
    event.debug(`resuming this run will ask first: ${describeError(error)}`);
  }
  const context = `mo: the user asks to ${request} a brain run. Load the claude-brain skill and follow it. ${LEAVE}`;
  return { notice: notices.brainHere, context };
}
