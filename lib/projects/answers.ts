// What the user has said to findings, so that none is put to them twice on the same evidence.
import { refuseNewer } from "../system/errors.ts";
import { makePrivateFolder, readJsonObject, replaceFile } from "../system/files.ts";
import { asNumber, asObject, asString } from "../system/json.ts";
import { dirname, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";

const ANSWERS_VERSION = 1;

export interface Answer {
  at: string;
  declines: number;
}

/** By the key of the finding. */
export type Answers = Map<string, Answer>;

export function answersPath({ home, project }: Scope): string {
  return join(home, "health", `${project.id}.json`);
}

/** A damaged file counts as empty. @throws {UserError} if a newer mo wrote it. */
export function readAnswers(scope: Scope): Answers {
  const { version, answers } = readJsonObject(answersPath(scope));
  refuseNewer(answersPath(scope), version, ANSWERS_VERSION);
  return new Map(
    Object.entries(asObject(answers)).map(([key, value]) => {
      const { at, declines } = asObject(value);
      return [key, { at: asString(at), declines: asNumber(declines) }];
    }),
  );
}

export function recordAnswer(scope: Scope, key: string, outcome: "fixed" | "declined"): Answer {
  const answers = readAnswers(scope);
  const declines = outcome === "fixed" ? 0 : (answers.get(key)?.declines ?? 0) + 1;
  const answer = { at: isoNow(), declines };
  const stored = { version: ANSWERS_VERSION, answers: Object.fromEntries(answers.set(key, answer)) };
  makePrivateFolder(dirname(answersPath(scope)));
  replaceFile(answersPath(scope), `${JSON.stringify(stored, null, 2)}\n`, { mode: 0o600 });
  return answer;
}
