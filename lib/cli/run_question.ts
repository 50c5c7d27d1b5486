import { describeField, fieldsOf, readAnswer, valueFor } from "../run/kinds/input.ts";
import type { RunView, StepOutcome } from "../run/run.ts";
import { inputsOf, Values } from "../run/step_prompt.ts";
import { clip } from "../text/printable.ts";
import type { InputField, InputStep } from "../workflow/steps.ts";
import { askText, choose, type Until } from "./ask.ts";
import { shortPath } from "./library_output.ts";

const MAX_SHOWN = 20_000;

/** A question, after the outputs that it is about. */
export function questionText(run: RunView, { id, prompt }: InputStep): string {
  const outputs = inputsOf(run, id).filter((before) => !prompt.includes(`steps.${before}.output`)).map((before) => {
    const path = run.files.output(before);
    const text = run.files.read(path).trim();
    return text.length > MAX_SHOWN ? `${clip(text, MAX_SHOWN)}\n(The rest is in ${shortPath(path)})` : text;
  });
  return [...outputs, new Values(run).fill(id, prompt).trim()].filter(Boolean).join("\n\n");
}

function askField(name: string, field: InputField, required: boolean, until: Until): Promise<string | undefined> {
  const label = field.description || name;
  if (field.type === "enum") {
    const choices = field.choices.map((value) => ({ value, label: value }));
    return choose(label, required ? choices : [...choices, { value: "", label: "(none)" }], until);
  }
  const fault = (text: string): string | undefined =>
    text === "" || valueFor(field, text) !== undefined ? undefined : `Give ${describeField(field)}.`;
  return askText(`${label} (Enter for none)`, fault, until);
}

/** Asks a person at a terminal for each field. Undefined if they cancel. */
export async function askFields(step: InputStep, until: Until): Promise<StepOutcome | undefined> {
  const given: [string, string][] = [];
  for (const [name, field] of fieldsOf(step)) {
    const value = await askField(name, field, given.length === 0, until);
    if (value === undefined) return undefined;
    given.push([name, value]);
  }
  const reading = readAnswer(step, Object.fromEntries(given));
  return "fault" in reading ? undefined : reading;
}
