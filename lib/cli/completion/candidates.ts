import { oneLine } from "../../text/printable.ts";
import type { CommandUnknownOpts, Option } from "../command.ts";
import { LIST_NAMES, SETTING_NAMES } from "../settings.ts";

export interface Candidate {
  value: string;
  description: string;
}

/** Gives the workflows of the project in this folder, or of the working directory's. */
export type WorkflowSource = (project: string | undefined) => Candidate[];

/** Where the words so far have led. */
interface Place {
  command: CommandUnknownOpts;
  operands: string[];
  /** The flag that still lacks its value. */
  open?: Option | undefined;
  project?: string;
}

const plain = (values: readonly string[] = []): Candidate[] => values.map((value) => ({ value, description: "" }));

/** A parent's flags hold for its subcommands, apart from the program's own. */
function flagsOf(command: CommandUnknownOpts): Option[] {
  const own = command.createHelp().visibleOptions(command) as Option[];
  const inherited = command.parent?.parent ? flagsOf(command.parent) : [];
  return [...own, ...inherited.filter(({ long }) => !own.some((option) => option.long === long))];
}

function walk(program: CommandUnknownOpts, words: string[]): Place {
  const place: Place = { command: program, operands: [] };
  for (const word of words.flatMap((word) => /^(--[^=]+)=(.*)$/.exec(word)?.slice(1) ?? word)) {
    const child = place.operands.length === 0 &&
      place.command.commands.find((one) => [one.name(), ...one.aliases()].includes(word));
    if (place.open) {
      if (place.open.long === "--project") place.project = word;
      place.open = undefined;
    } else if (word.startsWith("-")) {
      place.open = flagsOf(place.command).find(({ long, short, required }) => required && [long, short].includes(word));
    } else if (child) place.command = child;
    else if (word !== "help" || place.command.commands.length === 0) place.operands.push(word);
  }
  return place;
}

function flagCandidates(command: CommandUnknownOpts): Candidate[] {
  return flagsOf(command).flatMap(({ long, description }) => long ? { value: long, description } : []);
}

function candidatesAt({ command, operands, open, project }: Place, workflows: WorkflowSource): Candidate[] {
  if (open) return plain(open.argChoices);
  const children = operands.length === 0 ? command.createHelp().visibleCommands(command) : [];
  if (children.length > 0) return children.map((child) => ({ value: child.name(), description: child.description() }));
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  if (!argument) return flagCandidates(command);
  const name = argument.name();
  if (/^(?:names?|workflow)$/.test(name) && command.name() !== "new") return workflows(project);
  if (name === "setting" || name === "list") return plain(name === "list" ? LIST_NAMES : SETTING_NAMES);
  return plain(name === "value" && operands[0] === "judge" ? ["true", "false"] : argument.argChoices);
}

/** What the last of the words after `mo` could become. With none, a shell offers files. */
export function candidatesFor(program: CommandUnknownOpts, words: string[], workflows: WorkflowSource): Candidate[] {
  const current = words.at(-1) ?? "";
  const flag = /^(--[^=]+)=/.exec(current)?.[1];
  const place = walk(program, [...words.slice(0, -1), ...flag ? [flag] : []]);
  const all = flag
    ? plain(place.open?.argChoices?.map((choice) => `${flag}=${choice}`))
    : current.startsWith("-") && !place.open
    ? flagCandidates(place.command)
    : candidatesAt(place, workflows);
  return all.filter(({ value }) => value.startsWith(current))
    .map(({ value, description }) => ({ value, description: oneLine(description, 80) }));
}
