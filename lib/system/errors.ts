/** The exit codes that every command shares. */
export const EXIT = { done: 0, refused: 1, usage: 2, waiting: 3 } as const;

export type ExitCode = typeof EXIT[keyof typeof EXIT];

export interface UserErrorOptions {
  /** What to do about it, as a full sentence. */
  remedy?: string;
  /** Cause and remedy in Chinese, for an error that can be shown in a conversation. */
  chinese?: string;
  exitCode?: ExitCode;
  cause?: unknown;
}

/** A mistake or condition that the user can put right. It is shown as one line, without a stack. */
export class UserError extends Error {
  readonly remedy: string | undefined;
  readonly chinese: string | undefined;
  readonly exitCode: ExitCode;

  constructor(message: string, options: UserErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.name = "UserError";
    this.remedy = options.remedy;
    this.chinese = options.chinese;
    this.exitCode = options.exitCode ?? EXIT.refused;
  }
}

/** The text of anything thrown, with its remedy if it has one. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Each part of the bundle has a `UserError` of its own, so `instanceof` would miss one from another part.
  const { message, remedy } = error as Partial<UserError> & Error;
  return remedy ? `${message.replace(/\.$/, "")}. ${remedy}` : message;
}
