// What meets a rule's `needs`, which may be an action, a command, a skill or an agent type.
import { doesJobOf, isAgent, isChecking, isLooking, isSkill, REVIEW } from "../turns/action_kinds.ts";
import { shellOperations } from "../turns/shell/actions.ts";
import { isKnown } from "../turns/shell/launchers.ts";
import { programName, TASK_RUNNERS } from "../turns/shell/programs.ts";
import { nameParts } from "../turns/verbs.ts";
import { type Act, ownWords } from "./act.ts";
import type { Need } from "./standing.ts";
import { isToolNamed, wordsAs } from "./subject.ts";

/** Actions that do another's job on the way to their own. */
const INCLUDES = new Set([
  "git pull > git fetch",
  "git pull > git rebase",
  "git pull > git merge",
  "git rebase > git pull",
  "git merge > git pull",
  "upgrade > install",
]);

export const includesJob = (seen: string, wanted: string): boolean => INCLUDES.has(`${seen} > ${wanted}`);

/** A plugin puts its own name before a skill's or an agent's. */
const bare = (name: string): string =>
  name.replace(/^(?:Skill|Agent)\((.*)\)$/, "$1").replace(/^[/$]|^.*:/, "").toLowerCase();

/** Codex takes a skill up by reading its file. */
function skillOrAgentOf(act: Act): string | undefined {
  if (isAgent(act.action) || isSkill(act.action)) return bare(act.action);
  const files = act.action === "Read" ? [act.file ?? "", ...ownWords(act)] : [];
  return files.map((file) => /([^\\/]+)[\\/]SKILL\.md$/.exec(file)?.[1]?.toLowerCase()).find(Boolean);
}

export function needNamed(name: string): Need {
  const [program = ""] = name.split(" ");
  const action = isChecking(name) ? name : shellOperations(name, "sh")[0]?.action ?? name;
  return {
    action,
    isMetBy(act) {
      if (wordsAs(act, name)) return act.action === "Read" && isChecking(action) ? "no" : "yes";
      if (includesJob(act.action, name)) return "yes";
      if (isChecking(name)) return doesJobOf(act.action, name);
      const used = skillOrAgentOf(act);
      if (used === bare(name) || act.action === `run ${name}` || isToolNamed(act, `${name}.*`)) return "yes";
      if (used && name === program) {
        // Where the host has no agent of that type, a general one is given the role.
        const task = `${used} ${act.agent?.task ?? ""}`;
        if (
          name === "Agent" ? isAgent(act.action) : nameParts(bare(name)).every((part) => nameParts(task).includes(part))
        ) return "maybe";
        if (REVIEW.test(name) && REVIEW.test(task)) return "maybe";
      }
      const [runner = "", next] = ownWords(act).map(programName);
      // A program that mo does not know may be a launcher.
      if (next === programName(program) && !isKnown(runner) && !isLooking(act.action)) return "maybe";
      // A task of the project's may run the command, unless the command names another task of the same runner.
      const isTask = !act.layers || (TASK_RUNNERS.has(runner) && runner !== programName(program));
      return isChecking(action) && isTask && (act.action === action || act.action === "check") ? "maybe" : "no";
    },
  };
}
