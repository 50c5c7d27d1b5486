// Whether typing `mo` starts this program.
import { realPath } from "../../system/files.ts";
import { type Finding, warning } from "../../system/finding.ts";
import { userHome } from "../../system/home.ts";
import { installedProgram } from "../../system/model_command.ts";
import { basename, isWindows, join, relativeInside } from "../../system/path.ts";
import { filesNamed, findProgram } from "../../system/program.ts";
import { posixLine, powerShellText } from "../../system/shell_line.ts";
import { surroundings } from "../../system/surroundings.ts";
import { isOurProgram } from "./files.ts";

function isAnotherProgram(path: string, home: string): boolean {
  try {
    return realPath(path) !== realPath(installedProgram(home)) && !isOurProgram(path);
  } catch {
    return true;
  }
}

/** Warns of another program called `mo`. Mole is one, and its `mo uninstall` removes applications. */
export function checkNameClash(home: string): Finding[] {
  const found = filesNamed("mo", surroundings.env.toObject());
  const other = found.find((path) => isAnotherProgram(path, home));
  if (!other) return [];
  const detail = `another program called \`mo\` is on PATH, ${other}`;
  if (other !== found[0]) return [warning("PATH", `${detail}, and this one hides it`, "Start it by its full path.")];
  const remedy = `Wherever mo's messages say \`mo\`, type ${installedProgram(home)}, or put its folder first on PATH.`;
  return [warning("PATH", `${detail}, so \`mo uninstall\` and the rest would start that one`, remedy)];
}

/** How the user can put `mo` on PATH, unless its folder is there. No profile is edited for them. */
export function pathAdvice(home: string): string | undefined {
  const bin = join(home, "bin");
  const folders = (surroundings.env.get("PATH") ?? "").split(isWindows ? ";" : ":").filter(Boolean);
  const isBin = (folder: string): boolean => {
    try {
      return relativeInside(realPath(bin), realPath(folder)) === "";
    } catch {
      return false;
    }
  };
  // npm's own `mo` will do, unless it is there only for the length of an `npx`.
  const [other] = findProgram("mo", surroundings.env.toObject())?.slice(-1) ?? [];
  if (folders.some(isBin) || (other && /npm_launcher\.js$/.test(realPath(other)) && !other.includes("_npx"))) {
    return undefined;
  }
  if (isWindows) {
    const value = `${powerShellText(`${bin};`)} + [Environment]::GetEnvironmentVariable('Path', 'User')`;
    return `run this in PowerShell, then open a new window:\n  [Environment]::SetEnvironmentVariable('Path', ${value}, 'User')`;
  }
  const shell = basename(surroundings.env.get("SHELL") ?? "");
  if (shell === "fish") return `run:\n  ${posixLine(["fish_add_path", bin])}`;
  const profile = shell === "zsh" ? "~/.zshrc" : shell === "bash" ? "~/.bashrc" : "your shell's profile";
  const inside = relativeInside(userHome(), bin) ?? "";
  const place = /^[\w./-]+$/.test(inside) ? `"$HOME/${inside}:$PATH"` : `${posixLine([bin])}:"$PATH"`;
  return `add this to ${profile}:\n  export PATH=${place}`;
}
