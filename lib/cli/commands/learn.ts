import { faultyLine, type ModelAnswer, readAnswer } from "../../drafts/model/answer.ts";
import { learnInBackground } from "../../drafts/model/background.ts";
import { type Lesson, prepareStudy, type Study, takeAnswer } from "../../drafts/model/learn.ts";
import { promptAsSent } from "../../hosts/launcher.ts";
import { OCCASIONS } from "../../patterns/auto_learn.ts";
import { UserError } from "../../system/errors.ts";
import { day, oneRoutine, Option, projectCommand, routineNumber, scopeOf } from "../command.ts";
import { HOST_OPTION, readTextArgument } from "../launch_options.ts";
import { printAutoLearnHint, sendingNotice, sizeOf, usualHost, waitForAnswer } from "../learning.ts";
import { agreedLauncher, type ModelOptions } from "../model_consent.ts";
import { print, printJson, warn } from "../output.ts";
import { droppedLine } from "../pattern_output.ts";

const PLAIN_DRAFTS = "Nothing was changed: `mo review` still has what mo found by itself.";

async function answerIn(path: string): Promise<ModelAnswer> {
  const reply = await readTextArgument(path, "--answer");
  const answer = readAnswer(reply);
  if (answer) return answer;
  const line = faultyLine(reply);
  const cause = line ? `its JSON goes wrong at line ${line}` : 'it holds no JSON object with a list of "routines"';
  throw new UserError(`Cannot use the answer in "${path}": ${cause}`, {
    remedy: `Give the model's whole reply to what \`mo learn --dry-run\` prints. ${PLAIN_DRAFTS}`,
  });
}

async function answerOfModel(study: Study, options: ModelOptions): Promise<ModelAnswer> {
  const launcher = await agreedLauncher(study.scope.home, options, {
    notice: (title) => sendingNotice(study, title),
    remedy: "`mo learn --dry-run` shows every byte, and `mo learn --yes` sends it without asking.",
    usual: usualHost(study),
  });
  const answer = await waitForAnswer(launcher, study, options.model);
  if (answer.ok) return answer.value;
  throw new UserError(`Cannot learn: ${answer.cause}`, { remedy: PLAIN_DRAFTS });
}

function printLesson({ routines, rules, dropped, worthEnforcing }: Lesson): void {
  const hasFound = routines.length + rules.length > 0;
  for (const { id, text } of rules) print(`Rule ${id}: ${text}`);
  for (const { patternId, name, workflow, isRewrite } of routines) {
    if (isRewrite) print(`Routine ${patternId}: a better version of the workflow ${workflow}`);
    else print(workflow ? `New rules for the workflow ${workflow}` : `Routine ${patternId}: ${name}`);
  }
  if (dropped.length > 0) {
    print(`${hasFound ? "\n" : ""}Left out, since your history does not bear it out:`, "dim");
  }
  for (const one of dropped) print(`  ${droppedLine(one)}`, "dim");
  print(
    hasFound
      ? "\nNothing is saved until you accept it in `mo review`."
      : `No rule or routine was found. ${PLAIN_DRAFTS}`,
    "bold",
  );
  for (const id of worthEnforcing) {
    print(`You had to correct the model on ${id} more than once. Once it is saved, try \`mo rules enforce ${id}\`.`);
  }
}

export default projectCommand("learn", "Have a model find your rules and routines, in one call", [
  "mo learn",
  "mo learn --dry-run",
  "mo learn --since 2026-03-01 --host codex --yes",
])
  .argument("[routine]", "write up only the routine with this number", routineNumber)
  .option("--pattern-id <id>", "the same, as a flag", routineNumber)
  .option("--since <date>", "leave out what is older than this day, YYYY-MM-DD", day)
  .addOption(HOST_OPTION)
  .option("--model <model>", "the model to ask; by default, opus")
  .option("--yes", "send it without asking")
  .option("--dry-run", "print the request, and send nothing")
  .addOption(
    new Option("--answer <file>", "take the model's reply from this file, and call nothing").conflicts("dryRun"),
  )
  .addOption(new Option("--background <occasion>", "how a hook starts it").choices(OCCASIONS).hideHelp())
  .action(async (routine, options) => {
    if (options.background) return learnInBackground(scopeOf(options), options.host, options.background);
    const study = await prepareStudy(scopeOf(options), {
      ...options,
      patternId: oneRoutine(routine, options.patternId),
    });
    const { text, turns } = study.request;
    if (turns.size === 0) {
      throw new UserError(
        `Cannot learn: this project has no recorded requests${options.since ? ` since ${options.since}` : ""}`,
        {
          remedy: "`mo scan` reads your past conversations.",
        },
      );
    }
    if (options.dryRun) {
      warn(`This would send ${sizeOf(study)}.`);
      const request = promptAsSent(text);
      if (!options.json) return print(request);
      const listed = [...turns].map(([id, { timestamp, transcript = null, line = null }]) => ({
        id,
        timestamp,
        transcript,
        line,
      }));
      return printJson({ request, turns: listed });
    }
    const answer = await (options.answer === undefined ? answerOfModel(study, options) : answerIn(options.answer));
    const lesson = await takeAnswer(study, answer);
    if (!options.json) {
      printLesson(lesson);
      return printAutoLearnHint(study.scope.home);
    }
    const { routines, rules, dropped } = lesson;
    printJson({
      routines: routines.map(({ patternId, name, workflow }) => ({
        pattern_id: patternId,
        name,
        ...(workflow && { workflow }),
      })),
      rules: rules.map(({ id, text }) => ({ id, rule: text })),
      dropped,
    });
  });
