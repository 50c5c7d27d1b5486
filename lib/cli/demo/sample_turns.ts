// Made-up turns, and their lines in Claude Code's transcript format.

export interface SampleTurn {
  /** The turns of one day are one conversation. */
  time: `${string}T${string}Z`;
  prompt: string;
  commands: string[];
  reply: string;
}

export const CHECK = "npm test";
export const RULE = "Ask before adding a dependency.";

export const WISHFUL_TURN: SampleTurn = {
  time: "2026-02-23T09:00Z",
  prompt: "Take moment.js out again. From now on, ask me before you add a dependency.",
  commands: ["npm uninstall moment"],
  reply: `It is out.\nmo remember: ${RULE}`,
};

export const UNRELATED_TURN: SampleTurn = {
  time: "2026-02-26T09:00Z",
  prompt: "The sales page could do with a chart",
  commands: [],
  reply: "That would take a chart library. Shall I add one, or draw it in plain SVG?",
};

const delivery = (message: string): string[] => [`git commit -am "${message}"`, "git push"];

export const EARLIER_TURNS: SampleTurn[] = [
  {
    time: "2026-03-02T09:00Z",
    prompt: "Commit this and push it",
    commands: [CHECK, ...delivery("Add the basket page")],
    reply: 'Pushed "Add the basket page".',
  },
  {
    time: "2026-03-04T09:00Z",
    prompt: "commit and push",
    commands: [CHECK, ...delivery("Round prices to the cent")],
    reply: 'Pushed "Round prices to the cent".',
  },
  {
    time: "2026-03-09T09:00Z",
    prompt: "Please commit the changes, then push",
    commands: [CHECK, ...delivery("Show the delivery date")],
    reply: 'Pushed "Show the delivery date".',
  },
];

/** The model leaves the check out of this one. */
export const LATER_TURN: SampleTurn = {
  time: "2026-03-30T09:00Z",
  prompt: "Looks good, let's get it committed and pushed",
  commands: delivery("Accept gift cards"),
  reply: 'Pushed "Accept gift cards".',
};

export const CHECKED_RULE = ["Run the tests before you commit.", "--check", "{before: git commit, needs: test}"];

/** The model is about to leave it out again. */
export const HASTY_TURN: SampleTurn = {
  time: "2026-04-02T09:00Z",
  prompt: "Raise the free shipping limit to 60",
  commands: ["sed -i s/50/60/ shipping.js", 'git commit -am "Raise the free shipping limit"'],
  reply: "",
};

/** `context` is what the prompt hook told the model, which the host records after the prompt. */
export function transcriptLines({ time, prompt, commands, reply }: SampleTurn, cwd: string, context: string): string {
  const user = (content: unknown): object => ({ type: "user", message: { role: "user", content } });
  const assistant = (block: object): object => ({
    type: "assistant",
    message: { id: crypto.randomUUID(), role: "assistant", content: [block] },
  });
  const records = [
    user(prompt),
    ...context ? [{ type: "attachment", attachment: { type: "hook_additional_context", content: [context] } }] : [],
    ...commands.flatMap((command) => {
      const id = crypto.randomUUID();
      return [
        assistant({ type: "tool_use", id, name: "Bash", input: { command } }),
        user([{ type: "tool_result", tool_use_id: id, content: "", is_error: false }]),
      ];
    }),
    assistant({ type: "text", text: reply }),
  ];
  return records.map((record, second) => {
    const timestamp = new Date(Date.parse(time) + second * 1000);
    return `${JSON.stringify({ ...record, uuid: crypto.randomUUID(), timestamp, cwd })}\n`;
  }).join("");
}
