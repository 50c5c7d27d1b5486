/** The exit codes that every command shares. */
export const EXIT = { done: 0, refused: 1, usage: 2, waiting: 3 } as const;

export type ExitCode = typeof EXIT[keyof typeof EXIT];

/** The errors that can be shown in a conversation, each with the values that it takes to word one. */
export interface KnownErrors {
  locked: [];
  rebuildPending: [];
  damagedStore: [];
  damagedFile: [path: string, line: number, text: string, command: string | undefined];
  noPattern: [id: number];
  patternAccepted: [id: number, workflow: string];
  patternDeclined: [id: number];
  noWorkflow: [name: string, meant: string | undefined];
  invalidWorkflow: [path: string, problems: string];
  nameTaken: [name: string, path: string];
  changedMeanwhile: [path: string];
  ruleLength: [most: number];
  ruleSecret: [];
  noRule: [id: string];
  brokenRules: [path: string, line: number, message: string];
  ruleShared: [path: string, workflow: string];
}

export type KnownError = { [Name in keyof KnownErrors]: [Name, ...KnownErrors[Name]] }[keyof KnownErrors];

export interface UserErrorOptions {
  /** What to do about it, as a full sentence. */
  remedy?: string;
  /** Which error it is, so that a conversation can have it in the user's language. */
  known?: KnownError;
  exitCode?: ExitCode;
  cause?: unknown;
}

/** A mistake or condition that the user can put right. It is shown as one line, without a stack. */
export class UserError extends Error {
  readonly remedy: string | undefined;
  readonly known: KnownError | undefined;
  readonly exitCode: ExitCode;

  constructor(message: string, options: UserErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.name = "UserError";
    this.remedy = options.remedy;
    this.known = options.known;
    this.exitCode = options.exitCode ?? EXIT.refused;
  }
}

/** A mistake in how a command was called. */
export function usageError(message: string, remedy: string): UserError {
  return new UserError(message, { remedy, exitCode: EXIT.usage });
}

/** @throws {UserError} if the file's version is above the one that this mo knows. */
export function refuseNewer(path: string, version: unknown, known: number): void {
  if (typeof version !== "number" || version <= known) return;
  throw new UserError(`Cannot read "${path}": a newer mo wrote it`, { remedy: "Update mo." });
}

/** The text of anything thrown, with its remedy if it has one. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Each part of the bundle has a `UserError` of its own, so `instanceof` would miss one from another part.
  const { message, remedy } = error as Partial<UserError> & Error;
  return remedy ? `${message.replace(/\.$/, "")}. ${remedy}` : message;
}
