import { UserError } from "../../system/errors.ts";
import { makeTempFolder } from "../../system/files.ts";
import { command } from "../command.ts";
import {
  CHECK,
  CHECKED_RULE,
  EARLIER_TURNS,
  HASTY_TURN,
  LATER_TURN,
  RULE,
  type SampleTurn,
  UNRELATED_TURN,
  WISHFUL_TURN,
} from "../demo/sample_turns.ts";
import { type Reply, Stage } from "../demo/stage.ts";
import { print, type Style } from "../output.ts";

function show(text: string, style: Style): void {
  if (text) print(text.replace(/^(?=.)/gm, "    "), style);
}

function expect(hasHappened: boolean, scene: string): void {
  if (hasHappened) return;
  throw new UserError(`The demo did not reach its end: ${scene}`, {
    remedy: "Run it again with MO_DEBUG=1, and report what it prints.",
  });
}

async function type(stage: Stage, prompt: string): Promise<Reply> {
  print(`  > ${prompt}`, "cyan");
  const reply = await stage.type(prompt);
  show(reply.notice, "green");
  return reply;
}

/** Gives what the model is told by the time that it has the turn's prompt. */
async function ask(stage: Stage, { time, prompt }: SampleTurn): Promise<string> {
  const briefing = await stage.open(time.slice(0, 10));
  return [briefing.context, (await type(stage, prompt)).context].filter(Boolean).join("\n");
}

/** Gives what the user is told when the turn ends. */
async function answer(stage: Stage, turn: SampleTurn, context: string): Promise<string> {
  const ran = turn.commands.map((command) => command.split(" ", 2).join(" ")).join(", ");
  show(ran ? `[${ran}] ${turn.reply}` : turn.reply, "dim");
  const { notice } = await stage.finish(turn, context);
  show(notice, "green");
  return notice;
}

async function play(stage: Stage): Promise<void> {
  print("The model's part is scripted. Everything that mo says comes from its real hooks.", "dim");

  print("\n1. You say once how you want things done, and save it as a rule. That takes no extra model call.", "bold");
  expect((await answer(stage, WISHFUL_TURN, await ask(stage, WISHFUL_TURN))).includes(RULE), "no rule was proposed");
  expect((await type(stage, "mo yes")).notice.includes(RULE), "the rule was not saved");

  print("\n2. Days later, you start a conversation about something else. The model gets your rule.", "bold");
  const briefing = await ask(stage, UNRELATED_TURN);
  show(briefing, "dim");
  expect(briefing.includes(RULE), "the rule did not come back");
  await answer(stage, UNRELATED_TURN, briefing);

  print("\n3. You do a task three times, on three days, and save that routine as a workflow.", "bold");
  for (const turn of EARLIER_TURNS) await answer(stage, turn, await ask(stage, turn));
  expect((await type(stage, "mo yes")).notice.includes(".yaml"), "the workflow was not saved");

  print("\n4. Weeks later you ask in other words. The model gets your workflow along with the request.", "bold");
  const context = await ask(stage, LATER_TURN);
  const [offer = ""] = /<mo workflow[^]*/.exec(context) ?? [];
  show(offer, "dim");
  expect(offer.includes(CHECK), "the workflow did not come back with the request");

  print("\n5. If the model skips the tests anyway, mo tells you.", "bold");
  expect((await answer(stage, LATER_TURN, context)).includes(CHECK), "the check that was left out was not caught");

  print("\n6. To stop such a commit before it happens, you add a rule with a check.", "bold");
  print(`  $ mo remember ${CHECKED_RULE.map((word) => word.includes(" ") ? `"${word}"` : word).join(" ")}`, "cyan");
  show((await stage.run(["remember", ...CHECKED_RULE])).trimEnd(), "green");
  await ask(stage, HASTY_TURN);
  const { notice, refusal } = await stage.attempt(HASTY_TURN);
  show(notice, "green");
  show(refusal, "dim");
  expect(refusal !== "", "the commit was not stopped");
  const { refusal: again } = await stage.attempt({
    ...HASTY_TURN,
    commands: HASTY_TURN.commands.toSpliced(-1, 0, CHECK),
  });
  expect(again === "", "the commit was stopped although the tests had run");
  show(`[${CHECK}, git commit] The tests pass, and it is committed.`, "dim");

  print("\nNothing of yours was changed. Next: install mo, and run `mo review` in one of your projects.");
}

async function runDemo(): Promise<void> {
  const root = makeTempFolder("mo-demo-");
  try {
    await play(new Stage(root));
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

export default command("demo", "See what mo does, on sample conversations", ["mo demo"]).action(runDemo);
