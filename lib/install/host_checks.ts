// What mo doctor checks for one host.
import { listCodexHooks } from "../hosts/codex/settings_approval.ts";
import { join } from "../system/path.ts";
import { runProcess } from "../system/process.ts";
import type { Project } from "../system/project.ts";
import { failed, type Finding, ok, warning } from "./finding.ts";
import type { Site } from "./record.ts";
import { HOSTS, readSettings, settingsPath } from "./sites.ts";

function isOlder(version: string, than: string): boolean {
  const [own, other] = [version, than].map((text) => text.split(".").map(Number));
  return (own?.map((part, i) => part - (other?.[i] ?? 0)).find((step) => step !== 0) ?? 0) < 0;
}

export async function checkVersion({ host }: Site): Promise<Finding> {
  const { title, oldestVersion } = HOSTS[host];
  const check = `${title} version`;
  const { ending, stdout } = await runProcess([host, "--version"], { timeoutMs: 30_000 });
  const [version] = /\d+\.\d+\.\d+/.exec(stdout) ?? [];
  if (!version) {
    const detail = ending.kind === "not-started" ? `\`${host}\` is not on PATH` : `\`${host} --version\` gave none`;
    return warning(check, detail, `The hooks need ${oldestVersion} or later. \`mo run\` also needs it on PATH.`);
  }
  if (!isOlder(version, oldestVersion)) return ok(check, version);
  return failed(check, `${version} cannot run mo's hooks`, `Upgrade it to ${oldestVersion} or later.`);
}

function checkClaudeSwitch(site: Site, { root, isHome }: Project): Finding {
  const check = "Claude Code hooks enabled";
  const nearer = isHome ? [] : ["settings.local.json", "settings.json"].map((name) => join(root, ".claude", name));
  for (const path of [...nearer, settingsPath(site)]) {
    const off = readSettings(path).get(["disableAllHooks"]);
    if (off === true) return failed(check, `"disableAllHooks" is set in ${path}`, "Remove that setting.");
    if (off === false) break;
  }
  return ok(check, "no setting of yours or of this project turns them off");
}

async function checkCodexApproval({ folder }: Site, { root }: Project): Promise<Finding> {
  const check = "Codex approval";
  const listing = await listCodexHooks(root, { ...Deno.env.toObject(), CODEX_HOME: folder });
  if (!listing) return warning(check, "not checked: Codex gave no list of hooks", "Start `codex` and type /hooks.");
  const own = listing.hooks.filter(HOSTS.codex.isOurs);
  if (own.length === 0) {
    const [complaint] = listing.warnings;
    if (complaint) return failed(check, `Codex does not load mo's hooks: ${complaint}`, "Correct that file.");
    const remedy = `Look for \`hooks = false\` under [features] in ${join(folder, "config.toml")}, and remove it.`;
    return failed(check, "Codex does not load mo's hooks", remedy);
  }
  if (own.some(({ enabled }) => enabled === false)) {
    return failed(check, "a hook of mo's is turned off", "Start `codex`, type /hooks and turn it on.");
  }
  const waiting = own.find(({ trustStatus }) => trustStatus !== "trusted" && trustStatus !== "managed");
  if (!waiting) return ok(check, "the hooks are approved and on");
  const detail = waiting.trustStatus === "modified" ? "changed since you approved them" : "not been approved";
  return failed(check, `the hooks have ${detail}, so Codex skips them`, "Start `codex`, type /hooks and approve them.");
}

/** Whether the host will start hooks that are in its settings. */
export async function checkPermission(site: Site, project: Project): Promise<Finding> {
  return site.host === "claude" ? checkClaudeSwitch(site, project) : await checkCodexApproval(site, project);
}
