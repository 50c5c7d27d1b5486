import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import { candidatesFor } from "../../lib/cli/completion/candidates.ts";
import { loadProgram } from "../../lib/cli/load_program.ts";
import { findProgram } from "../../lib/system/program.ts";
import { MO, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { named } from "../workflow/builders.ts";

Deno.test("subcommands, flags, choices, settings and workflows are completed where they belong", async () => {
  const program = await loadProgram();
  const workflows = (project) => [{ value: project ?? "here", description: "" }];
  const lines = {
    "pa": "pause",
    "help pau": "pause",
    "memory ": "export import forget repair help",
    "brain step ca": "cancel",
    "config set thr": "threshold",
    "config add ign": "ignore_words ignored_projects",
    "config get --j": "--json",
    "install --target c": "claude codex",
    "install --target=b": "--target=both",
    "show --json ": "here",
    "show --project there ": "there",
    "trust a b ": "here",
    "step start ": "here",
    "run here ": "",
    "new ": "",
    "scan ": "",
  };
  for (const [line, expected] of Object.entries(lines)) {
    assert.equal(
      candidatesFor(program, line.split(" "), workflows).map(({ value }) => value).join(" "),
      expected,
      line,
    );
  }
});

/** What is typed before Tab, and the line after it. */
const TABS = {
  "mo memory forg": "mo memory forget",
  "mo show --mer": "mo show --mermaid",
  "mo install --target=cod": "mo install --target=codex",
  "mo run wat": "mo run water-ferns",
  "mo show 浇": "mo show 浇花",
  "mo validate uniq": "mo validate unique.yaml",
};

const SHELLS = {
  bash: [["--norc"], 'eval "$(mo completions bash)"'],
  zsh: [["-f"], 'autoload compinit; compinit -u -D; eval "$(mo completions zsh)"'],
  fish: [["--no-config"], "set fish_autosuggestion_enabled 0; mo completions fish | source"],
  pwsh: [["-NoProfile"], "mo completions powershell | Out-String | Invoke-Expression"],
};

for (const [shell, [flags, setup]] of Object.entries(SHELLS)) {
  const program = findProgram(shell, { PATH: Deno.env.get("PATH") ?? "" });
  const missing = !program ? shell : !HAS_TMUX && "tmux";
  slowTest(
    `Tab completes in ${shell}${missing ? ` (skipped: no ${missing})` : ""}`,
    { ignore: !!missing },
    async () => {
      using box = new Sandbox();
      const launcher = box.write(join(box.root, "bin/mo"), `#!/bin/sh\nexec '${MO.join("' '")}' "$@"\n`);
      Deno.chmodSync(launcher, 0o755);
      box.env.PATH = dirname(launcher) + delimiter + box.env.PATH;
      for (const name of ["water-ferns", "浇花"]) box.write(join(box.moHome, `workflows/${name}.yaml`), named(name));
      box.write("unique.yaml", "");
      const quiet = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
      await using terminal = await inTerminal(box, flags, quiet, [program]);
      await terminal.when(/[$#%>]/, `${setup}; echo loaded`, "Enter");
      await terminal.when(/^loaded\n[^]*[$#%>]/m);
      for (const [typed, line] of Object.entries(TABS)) {
        await terminal.when(/$/, typed, "Tab");
        await terminal.when(new RegExp(`${line.replace("unique", "(./)?unique")} *$`, "m"), "C-u");
      }
    },
  );
}
