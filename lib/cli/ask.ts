// Questions for a person at a terminal. Check `isInteractive` first.
import { printable } from "../text/printable.ts";
import type { Tickable } from "./ask_widgets.ts";

export interface Choice<T extends string> {
  value: T;
  label: string;
}

/** An abort cancels the question, as Ctrl-C does. */
export interface Until {
  signal?: AbortSignal;
}

/** Yes or no, or undefined if the person cancels. Enter means no, unless `byDefault` says otherwise. */
export async function askYesOrNo(
  message: string,
  { byDefault = false, ...until }: { byDefault?: boolean } & Until = {},
): Promise<boolean | undefined> {
  const prompts = await import("./ask_widgets.ts");
  const answer = await prompts.confirm({ message: printable(message), initialValue: byDefault, ...until });
  return prompts.isCancel(answer) ? undefined : answer;
}

/** Yes or no. Enter and Ctrl-C both mean no. */
export async function confirm(message: string, until: Until = {}): Promise<boolean> {
  return await askYesOrNo(message, until) ?? false;
}

/** One of the choices, or undefined if the person cancels. */
export async function choose<T extends string>(
  message: string,
  choices: Choice<T>[],
  until: Until = {},
): Promise<T | undefined> {
  const prompts = await import("./ask_widgets.ts");
  const options = choices.map(({ value, label }) => ({ value: value as string, label: printable(label) }));
  const answer = await prompts.select({ message: printable(message), options, ...until });
  return choices.find(({ value }) => value === answer)?.value;
}

/** The items that the person leaves ticked, or undefined if they cancel. */
export async function tick<T>(message: string, items: (Tickable & { item: T })[]): Promise<T[] | undefined> {
  const { checklist } = await import("./ask_widgets.ts");
  const answer = await checklist(
    printable(message),
    items.map(({ label, notes = [], isTicked }) => ({
      label: printable(label),
      notes: notes.map(printable),
      isTicked,
    })),
  );
  return Array.isArray(answer) ? items.filter((_, at) => answer.includes(at)).map(({ item }) => item) : undefined;
}

/** A line of text, asked again while `fault` finds one; undefined if the person cancels. */
export async function askText(
  message: string,
  fault: (text: string) => string | undefined = () => undefined,
  until: Until = {},
): Promise<string | undefined> {
  const prompts = await import("./ask_widgets.ts");
  const answer = await prompts.text({ message: printable(message), validate: (text) => fault(text ?? ""), ...until });
  return prompts.isCancel(answer) ? undefined : answer ?? "";
}
