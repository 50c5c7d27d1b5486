import { loadLibrary } from "../../workflow/library.ts";
import { Argument, command, type CommandUnknownOpts, Option, repeated, scopeOf } from "../command.ts";
import { type Candidate, candidatesFor } from "../completion/candidates.ts";
import { SCRIPTS } from "../completion/scripts.ts";
import { print } from "../output.ts";

function workflowsOf(project: string | undefined): Candidate[] {
  const { entries } = loadLibrary(scopeOf(project === undefined ? {} : { project }));
  return entries.filter((entry) => entries.find(({ name }) => name === entry.name) === entry)
    .map(({ name, trusted, workflow }) => ({ value: name, description: trusted ? workflow.description : "untrusted" }));
}

/** It completes by the other commands, so it is given the means to load them. */
export function completions(loadProgram: (...words: string[]) => Promise<CommandUnknownOpts>): CommandUnknownOpts {
  return command("completions", "Print the tab-completion script for a shell", [
    'eval "$(mo completions bash)"    # in ~/.bashrc',
    'eval "$(mo completions zsh)"     # in ~/.zshrc, after compinit',
    "mo completions fish > ~/.config/fish/completions/mo.fish",
    "mo completions powershell | Out-String | Invoke-Expression    # in $PROFILE",
  ])
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish", "powershell"] as const))
    .addOption(new Option("--word <text>", "a word of the line to complete").argParser<string[]>(repeated).hideHelp())
    .action(async (shell, { word: words }) => {
      if (!words) return print(SCRIPTS[shell]);
      const program = await loadProgram(...words.slice(0, -1));
      for (const { value, description } of candidatesFor(program, words, workflowsOf)) {
        print(description ? `${value}\t${description}` : value);
      }
    });
}
