// A text as clauses, and whether each asks for work or only speaks of it.
import type { Cue, Lexicon } from "./lexicon.ts";
import { ENGLISH, lexiconOf, lexiconOfScript } from "./lexicons.ts";

/** `declined` is work that is turned down, put off or settled. A `report` tells of something, as a complaint does. */
export type Purpose = "request" | "question" | "report" | "declined";

export interface Clause {
  /** Folded, and without its question mark. */
  text: string;
  /** Where it begins in earnest, after "ok so can you". */
  start: number;
  /** The language whose cues it was read by. */
  lexicon: Lexicon;
  purpose: Purpose;
  /** Whether it has a question mark, as a polite request or a report of a fault may too. */
  asked: boolean;
  /** The parts of it that take another purpose. The first that holds a place decides. */
  asides: { purpose: Purpose; start: number; end: number }[];
}

/** The sentences of a folded text, each with its question mark if it has one. */
export function sentencesOf(folded: string): string[] {
  return folded.split(/(?<=\?)|\.(?:\s|$)|[\n。!;]/).map((sentence) => sentence.trim()).filter(Boolean);
}

/** The clauses of all the sentences of a folded text. */
export function allClauses(folded: string, language: Lexicon): Clause[] {
  return sentencesOf(folded).flatMap((sentence) => clausesOf(sentence, language));
}

/** The language of one piece of a text that is in `language`. */
export function lexiconOfPiece(piece: string, language: Lexicon): Lexicon {
  return lexiconOfScript(piece, language) ?? (language.name === "japanese" ? ENGLISH : language);
}

function withoutOpening(text: string, lexicon: Lexicon): string {
  const found = lexicon.pattern("opening").exec(text) ?? lexicon.pattern("polite").exec(text);
  return found?.index === 0 && found[0] ? withoutOpening(text.slice(found[0].length).trimStart(), lexicon) : text;
}

/** Reads one folded clause of a text that is in `language`. */
export function readClause(piece: string, language: Lexicon = lexiconOf(piece)): Clause {
  const lexicon = lexiconOfPiece(piece, language);
  const text = piece.replace(/^[\s¿¡*•-]+|[\s?]+$/g, "");
  const start = text.length - withoutOpening(text, lexicon).length;
  const rest = text.slice(start);
  const asked = /[?¿]/.test(piece);
  let purpose: Purpose = "request";
  if (!lexicon.pattern("polite").test(text)) {
    if (lexicon.pattern("question").test(rest)) purpose = "question";
    else if (lexicon.pattern("report").test(rest)) purpose = "report";
    else if (asked) purpose = "question";
  }
  const aside = (cue: Cue, purpose: Purpose): Clause["asides"] => {
    const found = lexicon.pattern(cue).exec(rest);
    if (!found) return [];
    const from = start + found.index;
    if (cue !== "prohibition") return [{ purpose, start: from, end: from + found[0].length }];
    return [{ purpose, start: lexicon.verbStands("last") ? 0 : from, end: text.length }];
  };
  const asides = [
    ...aside("prohibition", "declined"),
    ...aside("refusal", "declined"),
    ...purpose === "request" ? aside("setting", "report") : [],
  ];
  return { text, start, lexicon, purpose, asked, asides };
}

/** The clauses of a folded sentence. */
export function clausesOf(sentence: string, language: Lexicon): Clause[] {
  return sentence.split(/[,、()—]|:(?!\w)| -+ /)
    .flatMap((piece) => piece.split(lexiconOfPiece(piece, language).pattern("break")))
    .filter((piece) => /[^\s?]/.test(piece)).map((piece) => readClause(piece, language));
}

/** The purpose of the word at a place in a clause's text. */
export function purposeAt({ purpose, asides }: Clause, at: number): Purpose {
  return asides.find(({ start, end }) => start <= at && at < end)?.purpose ?? purpose;
}
