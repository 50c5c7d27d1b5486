import { UserError } from "../../system/errors.ts";
import { makeTempFolder } from "../../system/files.ts";
import { command } from "../command.ts";
import { CHECK, EARLIER_TURNS, LATER_TURN, RULE, type SampleTurn } from "../demo/sample_turns.ts";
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

/** Gives what the model is told with the turn's prompt. */
async function ask(stage: Stage, { time, prompt }: SampleTurn): Promise<string> {
  stage.open(time.slice(0, 10));
  return (await type(stage, prompt)).context;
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

  print("\n1. You do a task three times, on three days, and state a rule once.", "bold");
  let announcement = "";
  for (const turn of EARLIER_TURNS) announcement = await answer(stage, turn, await ask(stage, turn));
  expect(announcement.includes(RULE), "no workflow with the rule was proposed");

  print("\n2. You accept. mo answers by itself, with no model call.", "bold");
  expect((await type(stage, "mo yes")).notice.includes(".yaml"), "the workflow was not saved");

  print("\n3. Weeks later you ask in other words. The model is handed your rule, and has nothing to call.", "bold");
  const context = await ask(stage, LATER_TURN);
  show(context, "dim");
  expect(context.includes(RULE), "the rule did not come back with the request");

  print("\n4. Suppose that the model skips the tests all the same. You are told.", "bold");
  expect((await answer(stage, LATER_TURN, context)).includes(CHECK), "the check that was left out was not caught");

  print("\nNothing of yours was changed. Next: `mo install`, then `mo scan` to learn from your own history.");
}

async function runDemo(): Promise<void> {
  const root = makeTempFolder("mo-demo-");
  try {
    await play(new Stage(root));
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

export default command("demo", "Watch mo keep a rule and catch a missed check, in a throwaway home", ["mo demo"])
  .action(runDemo);
