/** A `{{...}}` in a prompt. One of any other form is left as it stands, since prompts quote other languages. */
export type Placeholder =
  | { type: "input"; text: string }
  | { type: "output"; text: string; step: string }
  | { type: "other"; text: string; inside: string };

const PLACEHOLDER = /\{\{([^{}\n]{1,200})\}\}/g;

function read(text: string): Placeholder {
  const inside = text.slice(2, -2).trim();
  if (inside === "input") return { type: "input", text };
  const step = /^steps\.([^.\s]+)\.output$/.exec(inside)?.[1];
  return step === undefined ? { type: "other", text, inside } : { type: "output", text, step };
}

export function placeholdersIn(template: string): Placeholder[] {
  return (template.match(PLACEHOLDER) ?? []).map(read);
}

/** The template with its values put in, in one pass, so that a value is never read as a template. */
export function fillTemplate(template: string, values: { input: string; outputOf(step: string): string }): string {
  return template.replace(PLACEHOLDER, (text) => {
    const found = read(text);
    return found.type === "input" ? values.input : found.type === "output" ? values.outputOf(found.step) : text;
  });
}
