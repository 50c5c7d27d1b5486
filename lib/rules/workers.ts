import type { Launcher, LaunchResult } from "../hosts/launch.ts";
import { readTextIfExists, removeIfExists } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { writeNote } from "../system/notes.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { readBriefed, writeBriefed } from "./briefed.ts";
import { briefingFor, UNBRIEFED } from "./briefing.ts";
import { loadRules } from "./load.ts";
import { areRulesOff } from "./rule.ts";

const reportPath = (home: string, session: string): string => join(home, "notices", shortHash(`worker ${session}`));

/** Nobody sees what a worker's hook says, so this goes at the head of the worker's answer. */
export function leaveReport(home: string, session: string, text: string): void {
  writeNote(reportPath(home, session), text);
}

function withReport(result: LaunchResult, home: string): LaunchResult {
  const path = reportPath(home, result.session ?? "");
  const report = readTextIfExists(path);
  removeIfExists(path);
  return report && result.ok ? { ...result, text: `${report}\n\n${result.text}` } : result;
}

/** A launcher that hands each worker the rules with its task, so that they hold with no hook installed or approved. */
export function withRules(launcher: Launcher, scope: Scope): Launcher {
  if (areRulesOff()) return launcher;
  return {
    ...launcher,
    async launch(request) {
      const had = request.resume && readBriefed(scope.home, request.resume) || UNBRIEFED;
      const { text, briefed } = briefingFor((await loadRules(scope)).rules, had);
      const result = await launcher.launch(text ? { ...request, prompt: `${text}\n\n${request.prompt}` } : request);
      if (text && result.session && !request.ephemeral) writeBriefed(scope.home, result.session, briefed);
      return request.access === "edit" ? withReport(result, scope.home) : result;
    },
  };
}
