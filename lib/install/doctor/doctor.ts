import { HOSTS } from "../../hosts/hosts.ts";
import { DEFAULT_HOST } from "../../hosts/profiles.ts";
import { UserError } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { failed, type Finding, ok, warning } from "../../system/finding.ts";
import { runProcess } from "../../system/process.ts";
import type { Scope } from "../../system/project.ts";
import { VERSION } from "../../system/version.ts";
import { currentFolder, distinctFolders, hookedFolders, readSettings, wantedFiles } from "../host_folders.ts";
import { planInstall } from "../plan.ts";
import { layoutOf } from "../program/layout.ts";
import { checkNameClash } from "../program/search_path.ts";
import { type HostFolder, type InstallRecord, readRecord } from "../record.ts";
import { checkLibrary, checkLog, checkRecording, checkRules, checkStore, checkUnrecorded } from "./home.ts";
import { tryHooks } from "./hook_trial.ts";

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
  const { changes, hostFolders } = planInstall(home, [], { kind: program, files: [] });
  if (changes.length === 0) return ok("Host files", "settings, instructions and skills are up to date");
  const command = `mo install --target=${hostFolders[0]?.host ?? DEFAULT_HOST}`;
  const detail = `missing or out of date: ${changes.map(({ path }) => path).join(", ")}`;
  return warning("Host files", detail, `Run \`${command}\`; with --dry-run it shows the difference.`);
}

/** A skill or agent of the user's own, under a name of ours, keeps ours from being installed. */
function checkHidden({ files }: InstallRecord): Finding[] {
  return distinctFolders(files).flatMap(wantedFiles)
    .filter(({ kind, path }) => kind === "asset" && exists(path))
    .filter(({ path }) => !files.some((file) => file.kind === "asset" && file.path === path))
    .map(({ path }) =>
      warning("Skills and agents", `${path} is not mo's, and takes its place`, "Move it away and run `mo install`.")
    );
}

/** A host whose folder is not the one that mo was installed in never sees the hooks. */
function checkFolders(hostFolders: HostFolder[]): Finding[] {
  return [...new Set(hostFolders.map(({ host }) => host))].map(currentFolder)
    .filter((now) => !hostFolders.some(({ host, folder }) => host === now.host && folder === now.folder))
    .map(({ host, folder }) =>
      warning(`${HOSTS[host].title} folder`, `mo is not installed in ${folder}`, `Run \`mo install --target=${host}\`.`)
    );
}

function isOlder(version: string, than: string): boolean {
  const [own, other] = [version, than].map((text) => text.split(".").map(Number));
  return (own?.map((part, i) => part - (other?.[i] ?? 0)).find((step) => step !== 0) ?? 0) < 0;
}

async function checkVersion({ host }: HostFolder): Promise<Finding> {
  const { title, settings: { oldestVersion } } = HOSTS[host];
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

/** Checks everything that mo depends on. It records no turn and changes no setting. */
export async function examine(scope: Scope): Promise<Finding[]> {
  const { home, project } = scope;
  const record = readRecord(home);
  const hostFolders = distinctFolders([...record?.files ?? [], ...hookedFolders()]);
  const findings = [checkProgram(home, record), ...checkFolders(hostFolders)];
  // One check that cannot be made must not hide the others.
  const attempt = async (
    check: string,
    make: () => Finding | Finding[] | Promise<Finding | Finding[]>,
  ): Promise<void> => {
    try {
      findings.push(...[await make()].flat());
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      const remedy = error instanceof UserError ? error.remedy?.replace(" Nothing was changed.", "") : undefined;
      findings.push(failed(check, error.message, remedy ?? "Check the path, its permissions and the free space."));
    }
  };
  if (record?.files.length) await attempt("Host files", () => checkHostFiles(home, record));
  if (record) await attempt("Skills and agents", () => checkHidden(record));
  for (const hostFolder of hostFolders) {
    const { title, settings } = HOSTS[hostFolder.host];
    await attempt(`${title} version`, () => checkVersion(hostFolder));
    await attempt(`${title} settings`, () => tryHooks(home, [hostFolder]));
    await attempt(`${title} hooks enabled`, () => settings.diagnose(hostFolder.folder, project, readSettings));
  }
  await attempt("PATH", () => checkNameClash(home));
  await attempt("Memory", () => checkStore(scope));
  if (findings.at(-1)?.status === "ok") {
    await attempt("Unrecorded turns", () => checkUnrecorded(scope, hostFolders.map(({ host }) => host)));
  }
  await attempt("Recording", () => checkRecording(scope));
  await attempt("Library", () => checkLibrary(scope));
  await attempt("Rules", () => checkRules(scope));
  await attempt("Hook errors", () => checkLog(scope));
  return findings;
}
