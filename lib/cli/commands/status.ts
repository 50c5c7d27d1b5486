import { HOSTS } from "../../hosts/hosts.ts";
import { loadStatus, type Status } from "../../install/status.ts";
import { surroundings } from "../../system/surroundings.ts";
import { VERSION } from "../../system/version.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { commandFindingJson, printCommandFinding } from "../health_output.ts";
import { print, printJson } from "../output.ts";

const RECORDING = { on: "on", paused: "paused", ignored: "off: this is one of ignored_projects", unknown: "unknown" };

function rowsOf(
  { hosts, recording, patterns, workflows, rules, unfinished, problems }: Omit<Status, "failingCommands">,
): string[][] {
  const recorded = patterns.all > 0
    ? plural(patterns.turns, "request")
    : problems.length > 0
    ? "unknown"
    : "nothing yet";
  const library = [
    `${workflows.own} of your own`,
    `${workflows.starters} built in`,
    patterns.ready > 0 && `${patterns.ready} proposed`,
    workflows.untrusted > 0 && `${workflows.untrusted} untrusted`,
    workflows.broken > 0 && `${workflows.broken} broken`,
  ];
  return [
    ["Installed", hosts.map((host) => HOSTS[host].title).join(", ") || "no"],
    ...hosts.length > 0 || recording !== "on" ? [["Recording", RECORDING[recording]]] : [],
    ["Recorded", recorded],
    ["Rules", `${rules.in_force} in force${rules.proposed > 0 ? `, ${rules.proposed} proposed` : ""}`],
    ["Workflows", library.filter(Boolean).join(", ")],
    ...unfinished.length > 0 ? [["Runs", `${unfinished.length} unfinished`]] : [],
  ];
}

export default projectCommand("status", "Show how things stand and what to do next, as mo alone does", [
  "mo status",
  "mo status --json",
]).action(async (options) => {
  const scope = scopeOf(options);
  const { failingCommands, ...status } = await loadStatus(scope, surroundings.cwd());
  const { next, problems } = status;
  if (options.json) {
    const failing_commands = failingCommands.map(commandFindingJson);
    return printJson({ project: scope.project.name, ...status, failing_commands, next: next ?? null });
  }
  print(`mo ${VERSION} in ${scope.project.name}`, "bold");
  print(formatColumns(rowsOf(status).map((row) => ["", ...row])));
  for (const problem of problems) print(problem, "yellow");
  failingCommands.forEach(printCommandFinding);
  print(next ? `\nNext: ${next.command}` : "\nNothing needs you.", "bold");
  print(next ? `  ${next.reason}.` : "  Keep working: mo speaks up when you state a rule or repeat a task.");
  print("\n`mo --help` lists the commands.", "dim");
});
