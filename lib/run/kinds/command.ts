// Steps that run a command. Values reach it through the environment and files, and never through its text.
import { isWindows } from "../../system/path.ts";
import { runProcess } from "../../system/process.ts";
import { findProgram } from "../../system/program.ts";
import { posixLine, powerShellText } from "../../system/shell_line.ts";
import type { Environment } from "../../system/surroundings.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { causeOf } from "../../turns/outcome.ts";
import type { Command, CommandTool } from "../../workflow/steps.ts";
import type { StepOutcome } from "../run.ts";
import type { RunFiles } from "../run_files.ts";
import type { ConversationContext, HeadlessContext } from "./kind.ts";

/** Systems refuse to start a program with a much longer variable. */
const MAX_VARIABLE_BYTES = isWindows ? 30_000 : 100_000;

const READ_TASK = 'MO_INPUT=$(cat "$MO_INPUT_FILE")';

function isPowerShell(tool: CommandTool): boolean {
  return isWindows && tool === "shell";
}

/** PowerShell would otherwise write in the local code page, go on after errors, and lose a program's exit code. */
function forPowerShell(cmd: string): string {
  const utf8 = "try { $OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}";
  return `${utf8}; $ErrorActionPreference = 'Stop'\n${cmd}\nif (Test-Path variable:LASTEXITCODE) { exit $LASTEXITCODE }`;
}

function wordsFor({ tool, cmd }: Command, env: Environment): string[] {
  const first = (wanted: string, other: string): string => findProgram(wanted, env) ? wanted : other;
  if (tool === "python") return [isWindows ? first("py", "python") : first("python3", "python"), "-c", cmd];
  if (!isPowerShell(tool)) return [tool === "bash" ? "bash" : "sh", "-c", cmd];
  return [first("pwsh", "powershell"), "-NoProfile", "-NonInteractive", "-Command", forPowerShell(cmd)];
}

function pathVariables(files: RunFiles): Environment {
  return { MO_INPUT_FILE: files.task, MO_OUTPUTS: files.outputs };
}

function causeLine(output: string): string {
  // First, since a secret can span lines.
  const text = redact(output).trimEnd();
  return oneLine(causeOf(text) ?? text.slice(text.lastIndexOf("\n") + 1), 300);
}

export async function runCommand({ tool, cmd }: Command, context: HeadlessContext): Promise<StepOutcome> {
  const { run: { files }, cwd, timeoutMs, signal } = context;
  const env: Environment = { PYTHONUTF8: "1", ...context.env, ...pathVariables(files) };
  const fits = (files.size(files.task) ?? 0) <= MAX_VARIABLE_BYTES;
  if (fits) env.MO_INPUT = files.read(files.task).replaceAll("\0", "");
  else delete env.MO_INPUT;
  if (!fits && /\bMO_INPUT\b/.test(cmd)) {
    if (tool === "python" || isPowerShell(tool)) {
      return { ok: false, error: "The task is too long for MO_INPUT. Read the file that MO_INPUT_FILE names." };
    }
    cmd = `${READ_TASK}; ${cmd}`;
  }
  const options = { cwd, env, timeoutMs, signal, pidFolder: files.pids };
  const { ending, stdout, stderr } = await runProcess(wordsFor({ tool, cmd }, env), options);
  if (ending.kind === "exited" && ending.code === 0) return { ok: true, output: stdout.trim() ? stdout : stderr };
  const output = [stdout, stderr].filter((text) => text.trim()).join("\n");
  switch (ending.kind) {
    case "exited": {
      const cause = causeLine(output);
      return { ok: false, output, error: `The command exited with code ${ending.code}${cause && `: ${cause}`}` };
    }
    case "timeout":
      return { ok: false, output, error: `The command did not finish in ${timeoutMs / 1000} s. Raise its timeout.` };
    case "cancelled":
      return { ok: false, output, error: "The command was stopped." };
    case "not-started":
      return { ok: false, error: `${ending.reason}. Install it, or give the step another tool.` };
  }
}

/** The lines that give a command run by a model the variables that it mentions. */
function preamble({ tool, cmd }: Command, files: RunFiles): string[] {
  const inPowerShell = isWindows && tool !== "bash";
  const quote = (path: string): string =>
    inPowerShell ? powerShellText(path) : posixLine([isWindows ? path.replaceAll("\\", "/") : path]);
  const values = Object.entries(pathVariables(files)).filter(([name]) => cmd.includes(name))
    .map(([name, path]) => [name, quote(path)]);
  if (/\bMO_INPUT\b/.test(cmd)) {
    const task = quote(files.task);
    values.push(["MO_INPUT", inPowerShell ? `[IO.File]::ReadAllText(${task})` : `"$(cat ${task})"`]);
  }
  return values.map(([name, value]) => inPowerShell ? `$env:${name} = ${value}` : `export ${name}=${value}`);
}

const VARIABLES = {
  "MO_INPUT": "the user's request",
  "MO_INPUT_FILE": "the path of a file that holds the user's request",
  "MO_OUTPUTS": "a folder that holds each earlier step's output as STEP.txt",
};

/** Where no run keeps the values, a sentence for each variable that the model has to give a command. */
export function variablesToSet(cmd: string): string[] {
  return Object.entries(VARIABLES).filter(([name]) => new RegExp(`\\b${name}\\b`).test(cmd))
    .map(([name, value]) => `In the same call, first set the environment variable ${name} to ${value}.`);
}

export function instructCommand(command: Command, { run }: ConversationContext, cwd: string): string {
  const how = { shell: isWindows ? "in PowerShell" : "in the shell", bash: "in bash", python: "as a Python program" };
  const before = preamble(command, run.files).join("\n");
  return [
    `Run this ${how[command.tool]}, exactly as written, in ${cwd}. Unless it exits with 0, the step has failed.`,
    before && `It needs these variables, set in the same call:\n<variables>\n${before}\n</variables>`,
    `<command>\n${command.cmd.trim()}\n</command>`,
  ].filter(Boolean).join("\n");
}
