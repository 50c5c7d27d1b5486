// What to type in a terminal, for the commands that only a conversation can answer.
import { EXIT, type ExitCode, UserError } from "../system/errors.ts";
import { quoteForModel } from "../system/model_command.ts";
import { type TypedCommand, typedCommand } from "../turns/directives.ts";

const REVIEW = "`mo review`";

function equivalentOf(typed: TypedCommand): string {
  switch (typed.kind) {
    case "yes":
    case "no":
    case "show": {
      const { kind, id } = typed;
      if (id === undefined) return `${REVIEW}, which asks about all that is waiting`;
      if (typeof id === "number") return `\`mo propose ${id}${kind === "show" ? "" : ` --${kind}`}\``;
      if (kind === "show") return "`mo rules --proposed`";
      return `\`mo rules ${kind === "yes" ? "accept" : "decline"} ${id.join(" ")}\``;
    }
    case "use":
      return `\`mo run ${[typed.name, typed.task].filter(Boolean).map(quoteForModel).join(" ")}\``;
    case "remember":
    case "rule":
      return typed.text
        ? `\`mo ${typed.kind} ${quoteForModel(typed.text)}\``
        : `\`mo remember "YOUR RULE"\`, or ${REVIEW} to save a routine`;
    default:
      return `\`mo ${[typed.kind, ..."words" in typed ? typed.words : []].join(" ")}\``;
  }
}

/** The error that names the equivalent, if these words after `mo` are a command for a conversation. */
export function forConversation(words: string[], exitCode: ExitCode = EXIT.usage): UserError | undefined {
  const typed = typedCommand(`mo ${words.join(" ")}`) ?? typedCommand(`mo ${words[0]}`);
  const equivalent = typed ? equivalentOf(typed) : words[0] === "use" && "`mo run NAME TASK`";
  if (!equivalent) return undefined;
  return new UserError(`"mo ${words.join(" ")}" is for a conversation`, {
    remedy: `In a terminal, use ${equivalent}.`,
    exitCode,
  });
}
