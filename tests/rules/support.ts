import { join } from "node:path";
import { Conversation } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

export const RULE = "Never push to main.";

export const HIDDEN_NOTICES = { env: { CLAUDE_CODE_ENTRYPOINT: "claude-desktop" } };

/** A sandbox in which the host says that a person is watching. */
export function attended() {
  const box = new Sandbox();
  box.env.CLAUDE_CODE_SESSION_ATTENDED = "1";
  return box;
}

export const userFile = (box) => join(box.moHome, "rules.yaml");

export const inForce = async (box, ...args) => (await box.json(["rules", "--json", ...args])).map(({ rule }) => rule);

export const proposed = (box) => box.json(["rules", "--proposed", "--json"]);

export const remember = async (box, ...args) => (await box.json(["remember", "--json", ...args])).id;

/** The rules in a hook's text for the model. */
export const handed = ({ context }) =>
  /<mo-rules>[^]*?(?:own workflows,|<\/mo-rules>)/.exec(context)?.[0].match(/(?<=^- ).*/gm) ?? [];

export const briefing = async (box, options = {}) => handed(await new Conversation(box, options).start());

/** A turn whose reply proposes these rules, and what Stop says to it. */
export function wishing(talk, prompt, rules, options = {}, steps = []) {
  const reply = ["Understood.", "", ...rules.map((rule) => `mo remember: ${rule}`)].join("\n");
  return talk.turn(prompt, steps, reply).stop({ last_assistant_message: reply }, options);
}
