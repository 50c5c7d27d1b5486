import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { Lexicon } from "../../lib/text/lexicon.ts";
import { lexiconOf } from "../../lib/text/lexicons.ts";
import { words } from "../../lib/text/words.ts";
import { ROOT } from "../support/sandbox.ts";

const FOLDER = `${ROOT}/lib/text/languages`;

Deno.test("no filler word is evidence, in any widely used language", () => {
  const cases = {
    "sincroniza las traducciones de la app": ["sync", "translat", "app"],
    "sincronize as traduções do app por favor": ["sync", "translat", "app"],
    "synchronise les traductions de l'app": ["sync", "translat", "app"],
    "synchronisiere bitte die Übersetzungen der App": ["sync", "translat", "app"],
    "пожалуйста, синхронизируй все переводы для app": ["sync", "translat", "app"],
    "appの翻訳を同期してください": ["app", "translat", "sync"],
    "app의 번역을 좀 동기화해 주세요": ["app", "translat", "sync"],
    "il deploy della app non è per noi": ["deploy", "app"],
    "de deploy van het app": ["deploy", "app"],
    "bu app için bir deploy": ["app", "deploy"],
    "app jest dla nas na deploy": ["app", "deploy"],
    "app yang ini untuk deploy": ["app", "deploy"],
    "deploy cho các app này": ["deploy", "app"],
    "deploy في app": ["deploy", "app"],
    "app का deploy": ["app", "deploy"],
  };
  for (const [text, terms] of Object.entries(cases)) assert.deepEqual(words(text), terms, text);
});

Deno.test("endings come off words that no table lists", () => {
  const pairs = [
    ["concilia las facturas", "conciliar la factura"],
    ["valide os boletos", "validar o boleto"],
    ["calcule les factures", "calculer une facture"],
    ["sortiere die Rechnungen", "sortieren der Rechnung"],
    ["сортируй таблицы", "сортировать таблицу"],
    ["請求書を発行して", "請求書の発行"],
    ["청구서를 발행해줘", "청구서 발행"],
  ];
  for (const [a, b] of pairs) {
    assert.equal(words(a).length, 2, a);
    assert.deepEqual(words(a), words(b));
  }
});

Deno.test("an English word that is a filler elsewhere stays a word", () => {
  const prompts = ["roll the die", "add de locale", "review https://example.com/de/la", "sort by os and ai model"];
  for (const prompt of prompts) assert.equal(lexiconOf(prompt).name, "english", prompt);
  assert.deepEqual(words("ship the war to the pod"), ["ship", "war", "pod"]);
});

/** The words of the last text, and the language files read, in a process that has seen only these texts. */
async function inFreshProcess(...texts) {
  const program = `
    const [read, original] = [[], Deno.readTextFileSync];
    Deno.readTextFileSync = (url) => (read.push(String(url).split("/").pop()), original(url));
    const { words } = await import(${JSON.stringify(import.meta.resolve("../../lib/text/words.ts"))});
    console.log(JSON.stringify({ terms: ${JSON.stringify(texts)}.map((text) => words(text)).pop(), read }));`;
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", program], cwd: ROOT }).output();
  return JSON.parse(new TextDecoder().decode(stdout));
}

Deno.test("a language's file is read only for a text that needs it", async () => {
  assert.deepEqual((await inFreshProcess("fix the login bug", "commit changes", "修个 bug")).read, []);
  assert.deepEqual((await inFreshProcess("バグを直して")).read, ["japanese.txt"]);
});

Deno.test("a text gives the same words whatever was read before it", async () => {
  for (const text of ["revisión de código", "fix die tests", "確認"]) {
    const after = await inFreshProcess("prüfe die Tests", "revise o código", "確認して", text);
    assert.deepEqual(after.terms, (await inFreshProcess(text)).terms);
  }
});

Deno.test("every language file holds only known sections, and patterns that capture nothing", () => {
  const lists = ["order", "spellings", "fillers", "stop words", "endings", "words"];
  const described = Deno.readTextFileSync(`${ROOT}/lib/text/lexicon.ts`);
  for (const name of readdirSync(FOLDER)) {
    const file = Deno.readTextFileSync(`${FOLDER}/${name}`);
    for (const [, cue] of file.matchAll(/^\[([a-z -]+)\]$/gm).filter(([, section]) => !lists.includes(section))) {
      assert.ok(described.includes(`| "${cue}"`), `${name}: ${cue}`);
      assert.equal(new RegExp(`${new Lexicon(name, file).pattern(cue).source}|`).exec("").length, 1, `${name}: ${cue}`);
    }
  }
});
