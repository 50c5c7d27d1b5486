import { UserError } from "../system/errors.ts";

/** A place in a text. Both numbers start at 1. */
export interface Position {
  line: number;
  column: number;
}

/** Text that is not YAML, or is past a limit. */
export class YamlError extends UserError {
  readonly reason: string;
  readonly position: Position;

  constructor(fileName: string, position: Position, { reason, remedy }: { reason: string; remedy: string }) {
    super(`Cannot read "${fileName}" at line ${position.line}, column ${position.column}: ${reason}`, { remedy });
    this.reason = reason;
    this.position = position;
  }
}

/** Gives up on the text at an offset. */
export type Refuse = (offset: number, reason: string, remedy: string) => never;
