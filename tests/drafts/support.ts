import { parseYaml } from "../../lib/text/yaml.ts";
import { bash, Conversation } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

/** A command that ends with this error. */
export const failing = (command: string, output: string) => ({ ...bash(command), error: true, output });

/** Scans each item as a conversation of its own, a day apart: one turn, or a function that writes several. */
export async function scanned(box: Sandbox, items) {
  items.forEach((item, i) => {
    const talk = new Conversation(box, { day: new Date(Date.UTC(2026, 2, 10 + i)).toISOString() });
    if (typeof item === "function") item(talk);
    else talk.turn(item[0], typeof item[1] === "function" ? item[1](box.project) : item[1], item[2]);
  });
  await box.mo(["scan"]);
}

/** A pattern's draft as `propose` shows it, with its steps by id. */
export async function draftIn(box: Sandbox, id = 1, ...flags: string[]) {
  const shown = await box.json(["propose", "--pattern-id", `${id}`, "--json", ...flags]);
  const file = parseYaml(shown.yaml, "draft");
  const steps = Object.fromEntries(file.composition.steps.map((step) => [step.id, step]));
  return { ...file, shown, steps };
}

export async function draft(items) {
  using box = new Sandbox();
  await scanned(box, items);
  return await draftIn(box);
}
