import { words } from "../../text/words.ts";
import { compileExamples, coreOf, type Examples } from "./examples.ts";
import { compilePhrase, type Phrase } from "./phrase.ts";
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
  always: boolean;
  priority: number;
}

/** Raised whenever a stored profile would no longer equal a fresh one. */
export const PROFILE_VERSION = 7;

/** A workflow's wording, analysed once. It is JSON, and opaque outside this folder. */
export interface Profile {
  triggers: Phrase[];
  negKeywords: Phrase[];
  /** The description's terms, joined and surrounded by spaces. */
  description: string;
  /** The same for the description and triggers together. */
  vocabulary: string;
  /** The actions that the description and triggers name. */
  actions: string[];
  examples: Examples;
  /** The terms that most examples have. */
  core: string[];
  loose: boolean;
}

const MAX_PHRASES = 200;
const MAX_DESCRIPTION = 1000;

function compilePhrases(texts: string[]): Phrase[] {
  return texts.slice(0, MAX_PHRASES).flatMap((text) => compilePhrase(text) ?? []);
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
    actions: vocabulary.filter(isAction),
    examples,
    core: coreOf(examples),
    loose: workflow.loose,
  };
}
