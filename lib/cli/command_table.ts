import type { CommandUnknownOpts } from "./command.ts";

type Loader = () => Promise<{ default: CommandUnknownOpts }>;

/** Every command, under its heading in the help. Only the one that is run gets loaded. */
export const COMMAND_GROUPS: Record<string, Record<string, Loader>> = {
  "Set up:": {},
  "Learn:": {},
  "Workflows:": {},
  "Run:": {},
  "Upkeep:": {},
};
