import { words } from "../../text/words.ts";
import { compileExamples, coreOf, type Examples, MAX_EXAMPLES } from "./examples.ts";
import { compilePhrase, type Phrase } from "./phrase.ts";
import { actsIn, parseRequest } from "./request.ts";
import { isAction } from "./word_kinds.ts";

/** What matching needs to know about a workflow. */
export interface Matchable {
  name: string;
  path: string;
  source: "project" | "user" | "built-in";
  description: string;
  triggers: string[];
  negKeywords: string[];
  examples: string[];
  loose: boolean;
  triggersOnly?: boolean;
  always: boolean;
  priority: number;
}

/** Raised whenever a stored profile would no longer equal a fresh one. */
export const PROFILE_VERSION = 16;

/** A workflow's wording, analysed once. It is JSON, and opaque outside this folder. */
export interface Profile {
  triggers: Phrase[];
  negKeywords: Phrase[];
  /** The description's terms, joined and surrounded by spaces. */
  description: string;
  /** The same for the description and triggers together. */
  vocabulary: string;
  /** What it is asked to do by its triggers and examples or, without examples, says that it does. */
  acts: string[];
  /** Whether every example is an order. A question or a report is then no request for it, unless it mends things. */
  takesOrders: boolean;
  examples: Examples;
  /** The terms that most examples have. */
  core: string[];
  loose: boolean;
  /** Neither its description nor its examples bring it up. */
  triggersOnly?: true;
  /** A built-in workflow, which nobody asked for, is held to its triggers as they stand. */
  starter: boolean;
}

const MAX_PHRASES = 200;
const MAX_DESCRIPTION = 1000;

function compilePhrases(texts: string[]): Phrase[] {
  return texts.slice(0, MAX_PHRASES).flatMap((text) => compilePhrase(text) ?? []);
}

/** A learned description lists steps, and a request for one step is no request for them all. */
function actsOf({ description, examples }: Matchable): string[] {
  if (examples.length === 0) return actsIn(parseRequest(description.slice(0, MAX_DESCRIPTION))).filter(isAction);
  return examples.slice(0, MAX_EXAMPLES).flatMap((example) => actsIn(parseRequest(example))[0] ?? []);
}

export function compileProfile(workflow: Matchable): Profile {
  const triggers = compilePhrases(workflow.triggers);
  const description = new Set(words(workflow.description.slice(0, MAX_DESCRIPTION)));
  const vocabulary = [...new Set([...description, ...triggers.flatMap(({ terms }) => terms)])];
  const examples = compileExamples(workflow.examples);
  return {
    triggers,
    negKeywords: compilePhrases(workflow.negKeywords),
    description: ` ${[...description].join(" ")} `,
    vocabulary: ` ${vocabulary.join(" ")} `,
    acts: [...new Set([...triggers.flatMap(({ act }) => act ?? []), ...actsOf(workflow)])],
    takesOrders: examples.length > 0 &&
      workflow.examples.slice(0, MAX_EXAMPLES).every((example) => actsIn(parseRequest(example)).length > 0),
    examples,
    core: coreOf(examples),
    loose: workflow.loose,
    ...(workflow.triggersOnly && { triggersOnly: true }),
    starter: workflow.source === "built-in",
  };
}
