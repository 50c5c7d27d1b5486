// Rewrites the last section of each language file from the packages that keep stop words: deno task stop-words
import { stopwords as german } from "@orama/stopwords/german";
import { stopwords as portuguese } from "@orama/stopwords/portuguese";
import * as lists from "stopword";

const STOPWORD = "the npm package stopword (MIT; Fergus McDowall and the authors of its lists)";
const ORAMA = "Snowball's list, by way of the npm package @orama/stopwords (Apache-2.0)";
const HEADING = "\n[stop words]\n";

/** Where both have a language, the shorter list is taken: the longer ones hold words such as "example" and "area". */
const SOURCES: Record<string, [words: string[], credit: string]> = {
  arabic: [lists.ara, STOPWORD],
  dutch: [lists.nld, STOPWORD],
  french: [lists.fra, STOPWORD],
  german: [german, ORAMA],
  hindi: [lists.hin, STOPWORD],
  indonesian: [lists.ind, STOPWORD],
  italian: [lists.ita, STOPWORD],
  korean: [lists.kor, STOPWORD],
  polish: [lists.pol, STOPWORD],
  portuguese: [portuguese, ORAMA],
  russian: [[...lists.rus, ...lists.ukr], STOPWORD],
  spanish: [lists.spa, STOPWORD],
  turkish: [lists.tur, STOPWORD],
  vietnamese: [lists.vie, STOPWORD],
};

for (const [language, [words, credit]] of Object.entries(SOURCES)) {
  const file = new URL(`../lib/text/languages/${language}.txt`, import.meta.url);
  const [own] = Deno.readTextFileSync(file).split(HEADING);
  const single = [...new Set(words)].filter((word) => /^[\p{L}\p{M}]+$/u.test(word));
  const lines = `${single.join(" ")} `.replace(/(.{1,110}) /g, "$1\n");
  Deno.writeTextFileSync(file, `${own}${HEADING}# Written by \`deno task stop-words\` from ${credit}.\n${lines}`);
}
