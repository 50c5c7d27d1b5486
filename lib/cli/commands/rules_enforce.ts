import { askForCheck } from "../../drafts/rules/check_request.ts";
import { rulesNamed } from "../../drafts/rules/decisions.ts";
import { checkNews } from "../../drafts/rules/wording.ts";
import { hooksLacking } from "../../install/doctor/approval.ts";
import { EXAMPLES } from "../../rules/check.ts";
import { setCheck } from "../../rules/edit.ts";
import type { SavedRule } from "../../rules/rule.ts";
import { EXIT, UserError } from "../../system/errors.ts";
import { quoteForModel } from "../../system/model_command.ts";
import type { Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { inline } from "../../text/yaml_edit.ts";
import { confirm } from "../ask.ts";
import { backTestText, checkOption, parseCheck, tryCheck } from "../checks.ts";
import { Option, projectCommand, scopeOf, setExitCode } from "../command.ts";
import { HOST_OPTION } from "../launch_options.ts";
import { agreedLauncher, type ModelOptions, notAgreed } from "../model_consent.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";
import { waitForModel } from "../progress.ts";

const BY_HAND = `Or give the check yourself, as in --check "${EXAMPLES.never}".`;

/** Undefined if the model finds that code cannot check the rule, of which the user is told. */
async function checkByModel({ home }: Scope, rule: SavedRule, options: ModelOptions): Promise<unknown> {
  const launcher = await agreedLauncher(home, options, {
    notice: (title) => `This sends the rule's sentence to ${title}, in one short call on your own account.`,
    remedy: `--yes sends it without asking. ${BY_HAND}`,
  });
  const answer = await waitForModel(
    "A model is writing the check",
    (signal) => askForCheck(launcher, rule.text, { ...options, signal }),
  );
  if (!answer.ok) throw new UserError(`Cannot write a check: ${answer.cause}`, { remedy: `Try again. ${BY_HAND}` });
  const { check, reason } = answer.value;
  if (check === undefined) {
    warn(`No check can enforce this rule. ${oneLine(reason, 300)}\nThe model still gets the rule. ${BY_HAND}`);
  }
  return check;
}

export default projectCommand("enforce", "Add a check that stops the model from breaking a rule", [
  "mo rules enforce r4k2x9",
  `mo rules enforce r4k2x9 --check "${EXAMPLES.before}"`,
  "mo rules enforce r4k2x9 --off",
])
  .argument("<id>", "as `mo rules` lists it")
  .addOption(checkOption())
  .option("--dry-run", "show what it would have stopped, and save nothing")
  .option("--yes", "do not ask before calling a model, or before saving")
  .addOption(new Option("--off", "remove the check, and keep the rule").conflicts(["check", "dryRun"]))
  .addOption(HOST_OPTION)
  .option("--model <model>", "the model that writes the check; by default, opus")
  .action(async (id, _, acting) => {
    const options = acting.optsWithGlobals();
    const scope = scopeOf(options);
    const [rule] = await rulesNamed(scope, [id]);
    if (!rule) return;
    if (options.off) {
      const news = checkNews(await setCheck(scope, rule), "en");
      return options.json ? printJson({ check: null, stops: [] }) : print(news);
    }
    const isKept = options.check === undefined && rule.enforced !== undefined;
    const check = options.check !== undefined
      ? parseCheck(options.check)
      : isKept
      ? rule.check
      : await checkByModel(scope, rule, options);
    if (check === undefined) {
      setExitCode(EXIT.refused);
      return options.json && printJson({ check: null, stops: [] });
    }
    const tried = await tryCheck(scope, check);
    if (options.json) printJson({ check, stops: tried.stops });
    else print(`${rule.text}\n${backTestText(check, tried)}`);
    if (options.dryRun) return;
    if (!isKept && !options.yes && !(isInteractive() && !options.json && await confirm("Enforce it?"))) {
      const command = `mo rules enforce ${rule.id} --yes --check ${quoteForModel(inline(check))}`;
      throw notAgreed("Nothing was saved", `To save this check later: ${command}`);
    }
    const news = checkNews(isKept ? rule : await setCheck(scope, rule, check), "en");
    if (!options.json) print(news, "green");
    for (const warning of await hooksLacking(scope)) warn(`mo: ${warning}`);
  });
