import { requestText } from "../patterns/naming.ts";
import { assertInside } from "../run/containment.ts";
import { runPlaces, writableFolder } from "../run/folders.ts";
import { listFolder } from "../system/files.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { surroundings } from "../system/surroundings.ts";
import { redact } from "../text/redact.ts";
import { englishFor, tokens } from "../text/words.ts";
import { withoutBrainPhrases } from "./phrases.ts";
import { localTime } from "./roster.ts";

export const NOTES = "Notes/auto";

const SLUG_WORDS = 4;

/** The opening of a goal, without secrets, pasted text and the words that only ask for a brain run. */
export function subjectOf(goal: string): string {
  return requestText(withoutBrainPhrases(redact(goal.slice(0, 4000))).replaceAll("[redacted]", ";"))
    .replace(/^\s*(?:please |请|让)?\s*(?:use|using|用)?\s*;+\s*(?:to |and )?/i, "");
}

/** A few English words for a goal, whatever its language, safe in any path. */
export function slugOf(goal: string): string {
  const words = tokens(subjectOf(goal))
    .map(({ text, term }) => /^[a-z\d ]+$/i.test(text) ? text.toLowerCase() : englishFor(term) ?? "");
  return [...new Set(words.join(" ").match(/[a-z\d]{1,20}/g))].slice(0, SLUG_WORDS).join("-") || "task";
}

/** Makes `Notes/auto/<YYYYMMDD-HHMM>-<slug>`, by the local clock, with a number after it if that is taken. */
export function makeRunFolder(root: string, cwd: string, goal: string): string {
  const base = `${localTime(surroundings.now()).slice(0, 16).replace(/[-:]/g, "").replace("T", "-")}-${slugOf(goal)}`;
  const notes = writableFolder(root, cwd, NOTES);
  for (let n = 1;; n++) {
    const folder = join(notes, n === 1 ? base : `${base}-${n}`);
    try {
      Deno.mkdirSync(folder);
      return folder;
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}

/** Every folder that is named like a run. @throws {UserError} if `Notes/auto` links out of the project. */
export function runFolders(scope: Scope, cwd: string): string[] {
  return runPlaces(scope, cwd).map((place) => join(place, NOTES)).flatMap((notes) => {
    assertInside(scope.project.root, notes);
    return listFolder(notes).filter(({ name, isDirectory }) => isDirectory && /^\d{8}-\d{4}-/.test(name))
      .map(({ name }) => join(notes, name));
  });
}
