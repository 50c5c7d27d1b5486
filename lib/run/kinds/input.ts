import { isObject, type JsonObject, parseJson } from "../../system/json.ts";
import { oneLine } from "../../text/printable.ts";
import type { InputField, InputStep } from "../../workflow/steps.ts";
import { decisionOf } from "../../workflow/workflow.ts";
import { promptFor } from "../step_prompt.ts";
import { matchChoice } from "./choice.ts";
import type { Reading, StepKind } from "./kind.ts";

/** A question's fields. The first decides the route, and is the only one that must be answered. */
export function fieldsOf(step: InputStep): [[string, InputField], ...[string, InputField][]] {
  const { field = "choice", choices } = decisionOf(step);
  const description = step.schema[field]?.description;
  return [
    [field, { type: "enum", choices, description }],
    ...Object.entries(step.schema).filter(([name]) => name !== field),
  ];
}

export function describeField(field: InputField): string {
  if (field.type === "enum") return `one of: ${field.choices.join(", ")}`;
  return field.type === "int" ? "a whole number" : "text";
}

/** The value as the field's type, or undefined if it is not of that type. */
export function valueFor(field: InputField, value: unknown): string | number | undefined {
  if (typeof value === "object") return undefined;
  const text = String(value);
  switch (field.type) {
    case "enum":
      return matchChoice(text, field.choices);
    case "int":
      return /^[+-]?\d{1,15}$/.test(text.normalize("NFKC").trim()) ? Number(text.normalize("NFKC")) : undefined;
    case "string":
      return text;
  }
}

/** Checks the user's answer. The output is the choice, or a JSON object if other fields were filled in too. */
export function readAnswer(step: InputStep, given: JsonObject): Reading {
  const fields = fieldsOf(step);
  const [[decision, options]] = fields;
  const values = new Map<string, string | number>();
  for (const [name, raw] of Object.entries(given).filter(([, raw]) => raw !== "" && raw !== null)) {
    const field = fields.find(([known]) => known === name)?.[1];
    if (!field) return { fault: `There is no field "${name}", only ${fields.map(([known]) => known).join(", ")}` };
    const value = valueFor(field, raw);
    if (value === undefined) {
      return { fault: `${name} must be ${describeField(field)}; not "${oneLine(String(raw), 60)}"` };
    }
    values.set(name, value);
  }
  if (!values.has(decision)) return { fault: `${decision} is missing. It must be ${describeField(options)}` };
  const choice = String(values.get(decision));
  return { ok: true, choice, output: values.size === 1 ? choice : JSON.stringify(Object.fromEntries(values), null, 2) };
}

export const INPUT: StepKind<InputStep> = {
  needsHost: () => false,
  work: { question: (step) => step },
  instruct(step, { run, answers, inContext }) {
    const [[, decision], ...others] = fieldsOf(step);
    const listed = others.map(([name, field]) =>
      `${name} (${[describeField(field), field.description].filter(Boolean).join("; ")})`
    );
    return [
      "Show the user what this is about, ask them, and wait for their answer. Never answer for them.",
      promptFor(run, step.id, step.prompt, { inContext }),
      `CHOICE is their answer, ${describeField(decision)}`,
      listed.length > 0 &&
      `If they give any of these too, first write them as a JSON object to ${answers.pathFor(step.id)}: ${
        listed.join(", ")
      }`,
    ].filter(Boolean).join("\n");
  },
  accept(step, { choice, text }) {
    const fields = fieldsOf(step);
    const parsed = parseJson(text);
    const [wordy = "comment"] = fields.find(([, { type }]) => type === "string") ?? [];
    const given = isObject(parsed) ? parsed : { [wordy]: text.trim() };
    return readAnswer(step, { ...given, ...choice !== undefined && { [fields[0][0]]: choice } });
  },
};
