// How a typed command that cannot be carried out is answered.
import { describeError, UserError } from "../lib/system/errors.ts";
import { writeLog } from "../lib/system/log.ts";
import type { Language } from "../lib/text/language.ts";
import { redact } from "../lib/text/redact.ts";
import { translateError } from "./error_wording.ts";
import type { HookEvent } from "./event.ts";
import { NOTICES, type Notices } from "./wording.ts";

/** It is put into words once the user's language is known. */
export class Refusal extends Error {
  constructor(readonly words: (say: Notices) => string) {
    super(words(NOTICES("en")));
  }
}

export function explain({ scope }: HookEvent, error: unknown, language: Language): string {
  const say = NOTICES(language);
  if (error instanceof Refusal) return error.words(say);
  if (!(error instanceof UserError)) writeLog(scope.home, "hook", redact(describeError(error)));
  const translated = error instanceof UserError && error.known && translateError(error.known, language);
  return translated ? say.says(translated) : say.failed(describeError(error));
}
