import { findHandlers } from "../hosts/hook_settings.ts";
import { UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import type { Scope } from "../system/project.ts";
import { VERSION } from "../system/version.ts";
import { failed, type Finding, ok, warning } from "./finding.ts";
import { checkLibrary, checkLog, checkRecording, checkStore } from "./home_checks.ts";
import { readSettings, tryHooks } from "./hook_trial.ts";
import { checkPermission, checkVersion } from "./host_checks.ts";
import { planInstall } from "./plan.ts";
import { layoutOf } from "./program.ts";
import { type InstallRecord, readRecord, type Site } from "./record.ts";
import { distinctSites, HOSTS, settingsPath, siteOf } from "./sites.ts";

/** One check that cannot be made must not hide the others. */
async function attempt(check: string, make: () => Finding | Promise<Finding | Finding[]>): Promise<Finding[]> {
  try {
    return [await make()].flat();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const remedy = error instanceof UserError ? error.remedy?.replace(" Nothing was changed.", "") : undefined;
    return [failed(check, error.message, remedy ?? "Check the path, its permissions and the free space.")];
  }
}

function hasOurHooks(site: Site): boolean {
  try {
    return findHandlers(readSettings(settingsPath(site)), "Stop", HOSTS[site.host].isOurs).length > 0;
  } catch {
    return false;
  }
}

function checkProgram(home: string, record: InstallRecord | undefined): Finding {
  if (!record?.files.length) return failed("Program", `mo is not installed in ${home}`, "Run `mo install`.");
  const { launcher, paths } = layoutOf(home, record.program);
  const missing = paths.find((path) => !exists(path));
  if (missing) return failed("Program", `${missing} is missing`, "Run `mo install` from a fresh download.");
  if (record.mo === VERSION) return ok("Program", `${VERSION} at ${launcher}`);
  return warning("Program", `the hooks run ${record.mo}, and this is ${VERSION}`, "`mo install` puts this one there.");
}

/** Whatever an install would change in the hosts' files is out of date. */
function checkHostFiles(home: string, { program }: InstallRecord): Finding {
  const { changes, sites } = planInstall(home, [], { kind: program, files: [] });
  if (changes.length === 0) return ok("Host files", "settings, instructions and skills are up to date");
  const command = `mo install${sites.some(({ host }) => host === "claude") ? "" : " --target=codex"}`;
  const detail = `missing or out of date: ${changes.map(({ path }) => path).join(", ")}`;
  return warning("Host files", detail, `Run \`${command}\`; with --dry-run it shows the difference.`);
}

/** A host whose folder is not the one that mo was installed in never sees the hooks. */
function checkFolders(sites: Site[]): Finding[] {
  return [...new Set(sites.map(({ host }) => host))].map(siteOf)
    .filter((now) => !sites.some(({ host, folder }) => host === now.host && folder === now.folder))
    .map(({ host, folder }) =>
      warning(`${HOSTS[host].title} folder`, `mo is not installed in ${folder}`, `Run \`mo install --target=${host}\`.`)
    );
}

/** Checks everything that mo depends on. It records no turn and changes no setting. */
export async function examine(scope: Scope): Promise<Finding[]> {
  const { home, project } = scope;
  const record = readRecord(home);
  const sites = distinctSites([...record?.files ?? [], ...[siteOf("claude"), siteOf("codex")].filter(hasOurHooks)]);
  const groups = await Promise.all([
    [checkProgram(home, record)],
    record?.files.length ? attempt("Host files", () => checkHostFiles(home, record)) : [],
    checkFolders(sites),
    ...sites.flatMap((site) => [
      attempt(`${HOSTS[site.host].title} version`, () => checkVersion(site)),
      attempt(`${HOSTS[site.host].title} settings`, async () => [
        ...await tryHooks(site),
        await checkPermission(site, project),
      ]),
    ]),
    attempt("Memory", () => checkStore(scope)),
    attempt("Recording", () => checkRecording(scope)),
    attempt("Library", () => checkLibrary(scope)),
  ]);
  // Last, since opening the store may add to the log.
  return [...groups.flat(), ...await attempt("Hook errors", () => checkLog(scope))];
}
