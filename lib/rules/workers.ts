import type { Launcher } from "../hosts/launch.ts";
import type { Scope } from "../system/project.ts";
import { readBriefed, writeBriefed } from "./briefed.ts";
import { briefingFor, UNBRIEFED } from "./briefing.ts";
import { loadRules } from "./load.ts";
import { areRulesOff } from "./rule.ts";

/** A launcher that hands each worker the rules with its task, so that they hold with no hook installed or approved. */
export function withRules(launcher: Launcher, scope: Scope): Launcher {
  if (areRulesOff()) return launcher;
  return {
    ...launcher,
    async launch(request) {
      const had = request.resume && readBriefed(scope.home, request.resume) || UNBRIEFED;
      const { text, briefed } = briefingFor((await loadRules(scope)).rules, had);
      if (!text) return launcher.launch(request);
      const result = await launcher.launch({ ...request, prompt: `${text}\n\n${request.prompt}` });
      if (result.session && !request.ephemeral) writeBriefed(scope.home, result.session, briefed);
      return result;
    },
  };
}
