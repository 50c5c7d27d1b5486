// Keys that lead a turn to a pattern whatever its wording.
import type { Invocation } from "../../memory/mod.ts";
import { shortHash } from "../../system/hash.ts";
import { oncePerObject } from "../../system/memo.ts";
import { isChecking, isLooking, isSkill } from "../../turns/action_kinds.ts";
import { briefSignature, parseSignature, PLACEHOLDER_SIGNATURE, signatureKey } from "../../turns/signature.ts";
import { actionsOf } from "../../turns/tool_call.ts";

export interface Keys {
  /** Outranks similarity: a declared signature, the command or skill that did the work, or the program that asked. */
  certain: string | undefined;
  /** Counts only if no group is similar. */
  distinctive: string | undefined;
}

function commandKey({ prompt, calls, automated }: Invocation): string | undefined {
  const actions = actionsOf({ calls });
  const skills = new Set(actions.filter(isSkill));
  const lead = skills.size === 1 && actions.find((action) => !isLooking(action));
  const name = automated ? /^[/$]([\w:-]+)|^(Implement) the/.exec(prompt) : /^Skill\((.+)\)/.exec(lead || "");
  return name ? `/${name[1] ?? name[2]}` : undefined;
}

/** What a program sends opens the same way each time: with a tag, or with the first words of its template. */
function senderKey({ prompt, automated, headless }: Invocation): string | undefined {
  const tag = automated && /^<[\w-]+(?: name="[^"]*")?/.exec(prompt)?.[0];
  const opening = tag || (headless && prompt.length >= 200 && prompt.slice(0, 50).replace(/\d+/g, ""));
  return opening ? `<${shortHash(opening)}` : undefined;
}

/** Reading, editing and testing fit any task. It takes four different actions, two of them out of the ordinary. */
export function distinctiveKey(signature: string): string | undefined {
  const actions = [...new Set(parseSignature(signature).flat())];
  const telling = actions.filter((action) =>
    !isLooking(action) && !isChecking(action) && !/^(?:Edit|Run|…|git add|git commit|git push)$/.test(action)
  );
  return actions.length >= 4 && telling.length >= 2 ? signatureKey(briefSignature(signature)) : undefined;
}

export const keysOf = oncePerObject((invocation: Invocation): Keys => {
  const declared = invocation.declared && signatureKey(invocation.signature);
  return {
    certain: declared && declared !== PLACEHOLDER_SIGNATURE
      ? declared
      : commandKey(invocation) ?? senderKey(invocation),
    distinctive: distinctiveKey(invocation.signature),
  };
});
