import * as v from "valibot";
import { about, filledList, flag, integerFrom, list, MAPPING, text, word } from "../fields.ts";

const WEEK_SECONDS = 7 * 24 * 3600;

/** The keys that a step of any kind has. */
export const COMMON_KEYS = {
  id: about("The step's name in this workflow, in snake_case.", word),
  description: v.optional(about("A note for people.", v.string("text")), ""),
  depends_on: v.optional(about("The steps that come before this one.", list(word)), () => []),
  rules: v.optional(about("Sentences that the model is shown with this step.", list(text)), () => []),
  optional: v.optional(about("Do this step only if the request asks for it.", flag), false),
  on_failure: v.optional(about("The step that runs if this one fails.", word)),
  timeout: v.optional(about("The seconds that a headless run allows this step.", integerFrom(1, WEEK_SECONDS))),
};

export const prompt = about("What to do. It may use {{input}} and {{steps.ID.output}}.", text);

export const choices = about("The possible answers. Each needs a route.", filledList(word));

export const loopLimit = integerFrom(0, 1000);

const ROUTE = v.object({
  when: about("One of the step's choices.", word),
  to: about("The step to go to. An earlier one makes a loop.", word),
}, MAPPING);

export type Route = v.InferOutput<typeof ROUTE>;

/** The keys of a step that chooses where the run goes next. */
export const ROUTER_KEYS = {
  route: about("Where each choice leads.", filledList(ROUTE)),
  max_loops: v.optional(about("How often this step may loop back. By default, the workflow's limit.", loopLimit)),
};
