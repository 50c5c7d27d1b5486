// A text as clauses, and whether each asks for work or only speaks of it.
import type { Cue, Lexicon } from "./lexicon.ts";
import { ENGLISH, lexiconOf, lexiconOfScript } from "./lexicons.ts";

/** `declined` is work that is turned down, put off or settled. A `report` tells of something, as a complaint does. */
export type Stance = "request" | "question" | "report" | "declined";

export interface Clause {
  /** Folded, and without its question mark. */
  text: string;
  /** Where it begins in earnest, after "ok so can you". */
  start: number;
  /** The language whose cues it was read by. */
  lexicon: Lexicon;
  stance: Stance;
  /** Whether it has a question mark, as a polite request or a report of a fault may too. */
  asked: boolean;
  /** The parts of it that take another stance. The first that holds a place decides. */
  asides: { stance: Stance; start: number; end: number }[];
}

/** The sentences of a folded text, each with its question mark if it has one. */
export function sentencesOf(folded: string): string[] {
  return folded.split(/(?<=\?)|\.(?:\s|$)|[\n。!;]/).map((sentence) => sentence.trim()).filter(Boolean);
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
  let stance: Stance = "request";
  if (!lexicon.pattern("polite").test(text)) {
    if (lexicon.pattern("question").test(rest)) stance = "question";
    else if (lexicon.pattern("report").test(rest)) stance = "report";
    else if (asked) stance = "question";
  }
  const aside = (cue: Cue, stance: Stance): Clause["asides"] => {
    const found = lexicon.pattern(cue).exec(rest);
    if (!found) return [];
    const from = start + found.index;
    if (cue !== "prohibition") return [{ stance, start: from, end: from + found[0].length }];
    return [{ stance, start: lexicon.verbStands("last") ? 0 : from, end: text.length }];
  };
  const asides = [
    ...aside("prohibition", "declined"),
    ...aside("refusal", "declined"),
    ...stance === "request" ? aside("setting", "report") : [],
  ];
  return { text, start, lexicon, stance, asked, asides };
}

/** The clauses of a folded sentence. */
export function clausesOf(sentence: string, language: Lexicon): Clause[] {
  return sentence.split(/[,、()—]|:(?!\w)| -+ /)
    .flatMap((piece) => piece.split(lexiconOfPiece(piece, language).pattern("break")))
    .filter((piece) => /[^\s?]/.test(piece)).map((piece) => readClause(piece, language));
}

/** The stance of the word at a place in a clause's text. */
export function stanceAt({ stance, asides }: Clause, at: number): Stance {
  return asides.find(({ start, end }) => start <= at && at < end)?.stance ?? stance;
}
