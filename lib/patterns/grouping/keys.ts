// Keys that lead a turn to a pattern whatever its wording.
import type { Invocation } from "../../memory/records.ts";
import { isChecking, isLooking } from "../../turns/action_kinds.ts";
import { briefSignature, parseSignature, PLACEHOLDER_SIGNATURE, signatureKey } from "../../turns/signature.ts";

export interface Keys {
  /** Outranks similarity: a declared signature, or the command or skill that did the work. */
  certain: string | undefined;
  /** Counts only if no group is similar. */
  distinctive: string | undefined;
}

function commandKey({ prompt, calls, automated }: Invocation): string | undefined {
  const skills = new Set(calls.map(({ action }) => action).filter((action) => action.startsWith("Skill(")));
  const lead = skills.size === 1 && calls.find(({ action }) => !isLooking(action))?.action;
  const name = automated ? /^[/$]([\w:-]+)|^(Implement) the/.exec(prompt) : /^Skill\((.+)\)/.exec(lead || "");
  return name ? `/${name[1] ?? name[2]}` : undefined;
}

/** Reading, editing and testing fit any task. It takes four different actions, two of them out of the ordinary. */
function distinctiveKey(signature: string): string | undefined {
  const actions = [...new Set(parseSignature(signature).flat())];
  const telling = actions.filter((action) =>
    !isLooking(action) && !isChecking(action) && !/^(?:Edit|Run|…|git add|git commit|git push)$/.test(action)
  );
  return actions.length >= 4 && telling.length >= 2 ? signatureKey(briefSignature(signature)) : undefined;
}

export function keysOf(invocation: Invocation): Keys {
  const declared = invocation.declared && signatureKey(invocation.signature);
  return {
    certain: declared && declared !== PLACEHOLDER_SIGNATURE ? declared : commandKey(invocation),
    distinctive: distinctiveKey(invocation.signature),
  };
}
