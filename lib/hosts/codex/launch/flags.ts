import type { Job } from "../../launch.ts";
import { editedFolder } from "../../launch/rules.ts";

interface Installation {
  old: boolean;
  /** The MCP servers to leave out. */
  mcpServers: string[];
  /** The user's home folder. */
  home: string;
}

/** Whether `codex --version` names a release before 0.177, the first known to take all of the flags below. */
export function isOldCodex(version: string): boolean {
  const [, minor] = /\b0\.(\d+)\.\d+/.exec(version) ?? [];
  return Number(minor) < 177;
}

export function allowsNetwork(job: Job): boolean {
  return job.access === "edit" && (job.allow ?? []).some((rule) => /^WebFetch(?:\(|$)/.test(rule));
}

const tomlString = (text: string): string => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

const settings = (...pairs: string[]): string[] => pairs.flatMap((pair) => ["-c", pair]);

const without = (...features: string[]): string[] => settings(...features.map((name) => `features.${name}=false`));

function editFlags(job: Job, home: string): string[] {
  const rules = job.allow ?? [];
  return [
    "--sandbox=workspace-write",
    ...rules.flatMap((rule) => editedFolder(rule, job.cwd, home) ?? []).map((folder) => `--add-dir=${folder}`),
    ...allowsNetwork(job) ? settings("sandbox_workspace_write.network_access=true") : [],
    ...rules.includes("WebSearch") ? settings("web_search=live") : [],
  ];
}

function readFlags(job: Job, { mcpServers, old }: Installation): string[] {
  const servers = mcpServers.map((name) => `${tomlString(name)}={enabled=false}`);
  return [
    // A command that matches one of the user's allow rules would run outside the sandbox.
    ...["--sandbox=read-only", "--ignore-rules"],
    ...settings("web_search=disabled", ...servers.length > 0 ? [`mcp_servers={${servers.join(",")}}`] : []),
    ...without("apps", "plugins", "browser_use", "computer_use", "image_generation", "goals"),
    ...job.access === "none" ? without("shell_tool", ...old ? [] : ["view_image", "sleep_tool"]) : [],
  ];
}

/** The command for a job whose model is already in Codex's terms. A resume forgets most of it, so it is repeated. */
export function codexWords(job: Job, installation: Installation): string[] {
  // An old Codex offers `spawn_agent` whatever it is told, but refuses the call when there is room for one thread.
  const byVersion = installation.old
    ? [...without("multi_agent"), ...settings("features.multi_agent_v2.max_concurrent_threads_per_session=1")]
    : ["--thread-source=mo", ...settings("agents.enabled=false"), ...without("unbounded_connection_retries")];
  return [
    ...["codex", "exec", "--json", "--skip-git-repo-check", ...settings("approval_policy=never")],
    ...byVersion,
    // An old Codex marks a folder as trusted, for good, once it is asked to write there.
    ...installation.old && !job.trusted ? settings(`projects={${tomlString(job.cwd)}={trust_level="untrusted"}}`) : [],
    ...job.access === "edit" ? editFlags(job, installation.home) : readFlags(job, installation),
    ...job.role ? settings(`developer_instructions=${tomlString(job.role)}`) : [],
    ...job.model ? [`--model=${job.model}`] : [],
    ...job.ephemeral ? ["--ephemeral"] : [],
    ...job.resume ? ["resume", job.resume] : [],
    "-",
  ];
}
