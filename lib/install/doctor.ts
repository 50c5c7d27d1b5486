import { UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import type { Scope } from "../system/project.ts";
import { VERSION } from "../system/version.ts";
import { failed, type Finding, ok, warning } from "./finding.ts";
import { checkLibrary, checkLog, checkRecording, checkStore } from "./home_checks.ts";
import { tryHooks } from "./hook_trial.ts";
import { checkPermission, checkVersion } from "./host_checks.ts";
import { planInstall } from "./plan.ts";
import { layoutOf } from "./program.ts";
import { type InstallRecord, readRecord, type Site } from "./record.ts";
import { distinctSites, hookedSites, HOSTS, siteOf, wantedFiles } from "./sites.ts";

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

/** A skill or agent of the user's own, under a name of ours, keeps ours from being installed. */
function checkHidden({ files }: InstallRecord): Finding[] {
  return distinctSites(files).flatMap(wantedFiles)
    .filter(({ kind, path }) => kind === "asset" && exists(path))
    .filter(({ path }) => !files.some((file) => file.kind === "asset" && file.path === path))
    .map(({ path }) =>
      warning("Skills and agents", `${path} is not mo's, and takes its place`, "Move it away and run `mo install`.")
    );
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
  const sites = distinctSites([...record?.files ?? [], ...hookedSites()]);
  const findings = [checkProgram(home, record), ...checkFolders(sites)];
  // One check that cannot be made must not hide the others.
  const attempt = async (check: string, make: () => Finding | Promise<Finding | Finding[]>): Promise<void> => {
    try {
      findings.push(...[await make()].flat());
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      const remedy = error instanceof UserError ? error.remedy?.replace(" Nothing was changed.", "") : undefined;
      findings.push(failed(check, error.message, remedy ?? "Check the path, its permissions and the free space."));
    }
  };
  if (record?.files.length) await attempt("Host files", () => checkHostFiles(home, record));
  if (record) await attempt("Skills and agents", () => Promise.resolve(checkHidden(record)));
  for (const site of sites) {
    const { title } = HOSTS[site.host];
    await attempt(`${title} version`, () => checkVersion(site));
    await attempt(`${title} settings`, () => tryHooks([site]));
    await attempt(`${title} hooks enabled`, () => checkPermission(site, project));
  }
  await attempt("Memory", () => checkStore(scope));
  await attempt("Recording", () => checkRecording(scope));
  await attempt("Library", () => checkLibrary(scope));
  await attempt("Hook errors", () => checkLog(scope));
  return findings;
}
