// The kinds of value in a workflow file. Each message finishes the sentence "It must be ...".
import * as v from "valibot";

type Field<Input, Output = Input> = v.GenericSchema<Input, Output>;

export const text: Field<string> = v.pipe(v.string("text"), v.regex(/\S/, "text that is not blank"));

/** Text that YAML may well have read as something else, such as the choice `1` or `true`. */
export const word: Field<string | number | boolean, string> = v.pipe(
  v.union([v.string(), v.number(), v.boolean()], "a word or phrase"),
  v.transform((value) => String(value).trim()),
  v.nonEmpty("a word or phrase"),
);

const TRUE_WORDS = ["True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"];
const FALSE_WORDS = ["False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"];

/** A boolean, in the spellings of YAML 1.1 too. */
export const flag: Field<boolean | string, boolean> = v.pipe(
  v.union([v.boolean(), v.picklist([...TRUE_WORDS, ...FALSE_WORDS])], "true or false"),
  v.transform((value) => typeof value === "boolean" ? value : TRUE_WORDS.includes(value)),
);

export const integer: Field<number> = v.pipe(v.number("a whole number"), v.integer("a whole number"));

export function integerFrom(least: number, most: number): Field<number> {
  const wanted = `a whole number from ${least} to ${most}`;
  return v.pipe(v.number(wanted), v.integer(wanted), v.minValue(least, wanted), v.maxValue(most, wanted));
}

export function list<Input, Output>(item: Field<Input, Output>): Field<Input[], Output[]> {
  return v.array(item, "a list");
}

export function filledList<Input, Output>(item: Field<Input, Output>): Field<Input[], Output[]> {
  return v.pipe(v.array(item, "a list"), v.nonEmpty("a list with at least one item"));
}

/** The field with the help that an editor shows for it. */
export function about<Input, Output>(help: string, field: Field<Input, Output>): Field<Input, Output> {
  return v.pipe(field, v.description(help));
}

export const MAPPING = "a mapping of keys to values";
