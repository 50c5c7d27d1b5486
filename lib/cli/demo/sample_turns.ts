// Three made-up conversations, in Claude Code's transcript format.

export interface SampleTurn {
  day: string;
  prompt: string;
  component: string;
  reply: string;
}

export const SAMPLE_TURNS: SampleTurn[] = [
  {
    day: "2026-03-02",
    prompt: "The save button does nothing when clicked, fix it",
    component: "SaveButton",
    reply: "The click handler was never bound. Fixed.",
  },
  {
    day: "2026-03-09",
    prompt: "Fix the dropdown: clicking an option does nothing",
    component: "Dropdown",
    reply: "Blur fired before the click. Fixed.",
  },
  {
    day: "2026-03-16",
    prompt: "The dialog won't close when I click the X. Can you fix it?",
    component: "Dialog",
    reply: "An overlay covered the button. Fixed.",
  },
];

export const LATER_PROMPT = "Clicking a tab does nothing, please fix it";

export function sampleTranscript({ day, prompt, component, reply }: SampleTurn, cwd: string): string {
  const file_path = `${cwd}/src/components/${component}.tsx`;
  const calls = [
    ["Read", { file_path }],
    ["Agent", { subagent_type: "Explore", model: "haiku", description: `Find ${component} handlers` }],
    ["Edit", { file_path }],
    ["Bash", { command: "npm test" }],
    ["Agent", { subagent_type: "code-reviewer", description: "Review the fix" }],
  ] as const;
  const blocks = [...calls.map(([name, input], i) => ({ type: "tool_use", id: `call-${i}`, name, input })), {
    type: "text",
    text: reply,
  }];
  const lines = [
    { type: "user", message: { role: "user", content: prompt } },
    ...blocks.map((block, i) => ({
      type: "assistant",
      message: { id: `message-${i}`, role: "assistant", content: [block] },
    })),
  ];
  return lines.map((line, i) =>
    `${JSON.stringify({ ...line, uuid: `${day}-${i}`, timestamp: `${day}T09:0${i}:00.000Z`, cwd })}\n`
  ).join("");
}
