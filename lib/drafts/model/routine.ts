// The model's draft: what it wrote and the checks kept, with what code knows better added.
import type { Learned } from "../../memory/mod.ts";
import { isChecking, isHardToUndo } from "../../turns/action_kinds.ts";
import { shellOperations } from "../../turns/shell/actions.ts";
import { actionsOf } from "../../turns/tool_call.ts";
import { tidyName } from "../../workflow/name.ts";
import type { StepFile } from "../../workflow/workflow.ts";
import { canRunUnseen } from "../plain/command_forms.ts";
import { holdsBack, isThePoint } from "../plain/phases.ts";
import { contextOf, type Evidence, plainRoutine } from "../plain/routine.ts";
import { stepId } from "../plain/steps.ts";
import { isKept, type Routine } from "../routine.ts";
import { matcherOf, PastPrompts } from "../triggers.ts";
import { TEXT } from "../wording.ts";

const MAX_ID = 40;

function stepOf(
  { id: name, text, commands, optional, agent }: Learned["steps"][number],
  { language }: Evidence,
): StepFile {
  const [cmd = ""] = commands;
  const work = shellOperations(cmd, "sh");
  const id = tidyName(stepId(/[a-z]/i.test(name) ? name : work[0]?.action ?? name).slice(0, MAX_ID), "_");
  const isCheck = commands.length === 1 && work.length > 0 && work.every(({ action }) => isChecking(action));
  if (isCheck && !optional && !agent && canRunUnseen(cmd)) {
    return { id, kind: "tool", tool: "shell", params: { cmd }, ...(text && { prompt: text }) };
  }
  return {
    id,
    kind: "agent",
    agent_type: agent ?? "self",
    ...(optional && { optional }),
    prompt: text || TEXT(language).use(work[0]?.action ?? id),
    ...(commands.length > 0 && { commands }),
  };
}

/** The plain draft fills in whatever did not survive the checks. */
export function learnedRoutine(learned: Learned, evidence: Evidence): Routine {
  let made: Routine | undefined;
  const plain = (): Routine => made ??= plainRoutine(evidence);
  const listed = evidence.turns.filter(({ id }) => learned.turns.includes(id));
  const turns = listed.length > 0 ? listed : evidence.turns;
  const actions = turns.flatMap(actionsOf);
  const triggers = learned.triggers.length > 0 ? learned.triggers : plain().triggers;
  const wording = new PastPrompts(turns, evidence.others, actions).wordingWith(triggers);
  const isForbidden = (commands: string[]): boolean =>
    commands.flatMap((line) => shellOperations(line, "sh")).some(({ action }) =>
      isHardToUndo(action) && !isThePoint(action, triggers) &&
      [...learned.rules.filter(isKept), ...evidence.inForce].some((rule) => holdsBack(rule, action))
    );
  return {
    name: /[a-z]/i.test(learned.name) ? tidyName(learned.name, "-") : plain().name,
    description: learned.description || plain().description,
    ...wording,
    // A request that no trigger matches often leans on its conversation, and would be a stray example.
    examples: wording.examples.filter(matcherOf({ triggers })),
    triggersOnly: learned.description !== "",
    context: contextOf(turns),
    rules: learned.rules,
    stages: learned.steps.length > 0
      ? learned.steps.map((
        step,
      ) => [stepOf({ ...step, optional: step.optional || isForbidden(step.commands) }, evidence)])
      : plain().stages,
  };
}
