import { realPath } from "../system/files.ts";
import { userHome } from "../system/home.ts";
import { basename, isWindows, join, relativeInside } from "../system/path.ts";
import { findProgram } from "../system/program.ts";
import { posixLine, powerShellText } from "../system/shell_line.ts";

/** How the user can put `mo` on PATH, unless its folder is there. No profile is edited for them. */
export function pathAdvice(home: string): string | undefined {
  const bin = join(home, "bin");
  const folders = (Deno.env.get("PATH") ?? "").split(isWindows ? ";" : ":").filter(Boolean);
  const isBin = (folder: string): boolean => {
    try {
      return relativeInside(realPath(bin), realPath(folder)) === "";
    } catch {
      return false;
    }
  };
  // npm's own `mo` will do, unless it is there only for the length of an `npx`.
  const [other] = findProgram("mo", Deno.env.toObject())?.slice(-1) ?? [];
  if (folders.some(isBin) || (other && /npm_launcher\.js$/.test(realPath(other)) && !other.includes("_npx"))) {
    return undefined;
  }
  if (isWindows) {
    const value = `${powerShellText(`${bin};`)} + [Environment]::GetEnvironmentVariable('Path', 'User')`;
    return `run this in PowerShell, then open a new window:\n  [Environment]::SetEnvironmentVariable('Path', ${value}, 'User')`;
  }
  const shell = basename(Deno.env.get("SHELL") ?? "");
  if (shell === "fish") return `run:\n  ${posixLine(["fish_add_path", bin])}`;
  const profile = shell === "zsh" ? "~/.zshrc" : shell === "bash" ? "~/.bashrc" : "your shell's profile";
  const inside = relativeInside(userHome(), bin) ?? "";
  const place = /^[\w./-]+$/.test(inside) ? `"$HOME/${inside}:$PATH"` : `${posixLine([bin])}:"$PATH"`;
  return `add this to ${profile}:\n  export PATH=${place}`;
}
