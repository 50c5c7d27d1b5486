import type { Damage } from "../lib/system/damage.ts";
import { redact } from "../lib/text/redact.ts";
import type { HookEvent } from "./event.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { NOTICES } from "./wording.ts";

/** Tells the user which line of which file has stopped recording. */
export async function damageNotice(event: HookEvent, { path, line, text, command }: Damage): Promise<string> {
  const say = NOTICES(await spokenLanguage(event, event.prompt));
  return `${say.damaged(path, line, redact(text) || "∅")}\n  ${command ? say.correctOrRun(command) : say.correct}`;
}
