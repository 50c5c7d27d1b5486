/** A `{{...}}` in a prompt. One of any other form is left as it stands, since prompts quote other languages. */
export type Placeholder =
  | { type: "input"; text: string }
  | { type: "output"; text: string; step: string; isCode: boolean }
  | { type: "other"; text: string; inside: string };

const PLACEHOLDER = /\{\{[^{}\n]{1,200}\}\}/g;

/** A fenced block or a code span: up to the next run of as many backticks. */
const CODE = /(?<!`)(?:(`{3,})(?!`)[^]*?\1|(`{1,2})(?!`)(?:[^\n]|\n(?!\n))*?\2)|~~~[^]*?~~~/g;

/** The placeholders by their offsets. */
function find(template: string): Map<number, Placeholder> {
  const prose = template.replace(CODE, (code) => " ".repeat(code.length));
  const read = (text: string, at: number): Placeholder => {
    const inside = text.slice(2, -2).trim();
    if (inside === "input") return { type: "input", text };
    const step = /^steps\.([^.\s]+)\.output$/.exec(inside)?.[1];
    return step === undefined
      ? { type: "other", text, inside }
      : { type: "output", text, step, isCode: prose[at] === " " };
  };
  return new Map(template.matchAll(PLACEHOLDER).map(({ 0: text, index }) => [index, read(text, index)]));
}

export function placeholdersIn(template: string): Placeholder[] {
  return [...find(template).values()];
}

export interface TemplateValues {
  input: string;
  outputOf(step: string): string;
  /** The workflow's steps. Code that names another is an example, and stays as it is. */
  steps: { has(id: string): boolean };
}

/** The template with its values put in, in one pass, so that a value is never read as a template. */
export function fillTemplate(template: string, { input, outputOf, steps }: TemplateValues): string {
  const placeholders = find(template);
  return template.replace(PLACEHOLDER, (text, at) => {
    const found = placeholders.get(at);
    if (found?.type === "input") return input;
    return found?.type === "output" && (steps.has(found.step) || !found.isCode) ? outputOf(found.step) : text;
  });
}
