import assert from "node:assert/strict";
import { bash, edit } from "../support/conversation.ts";
import { entry, matched } from "../workflow/matching/entry.ts";
import { draft } from "./support.ts";

/** Three requests for one routine, a later one, and one for other work that shares only their small words. */
const REQUESTS = {
  Spanish: [
    "sincroniza las traducciones de la app",
    "por favor sincroniza las traducciones de la tienda",
    "hay que sincronizar las traducciones de la web",
    "sincroniza las traducciones del panel",
    "por favor cambia las fuentes de la portada",
  ],
  German: [
    "bitte aktualisiere die Übersetzungen für die App",
    "aktualisiere mal die Übersetzungen für den Shop",
    "kannst du bitte die Übersetzungen aktualisieren",
    "aktualisiere die Uebersetzungen",
    "bitte ändere mal die Farben für die App",
  ],
  Russian: [
    "пожалуйста, обнови переводы для всех языков",
    "обнови переводы для нового экрана",
    "можешь ещё раз обновить переводы для меня",
    "надо обновить переводы",
    "пожалуйста, поменяй цвета для всех кнопок",
  ],
  Japanese: [
    "翻訳ファイルを同期してください",
    "新しいキーを追加したので翻訳ファイルを同期して",
    "翻訳ファイルの同期をお願いします",
    "翻訳ファイルを同期しておいて",
    "ボタンの色を変えてください",
  ],
  Korean: [
    "번역 파일을 동기화해 주세요",
    "새 키를 추가했으니 번역 파일 동기화해줘",
    "번역 파일을 좀 동기화해 주세요",
    "번역 파일 동기화 부탁해",
    "버튼 색을 좀 바꿔 주세요",
  ],
};

for (const [language, prompts] of Object.entries(REQUESTS)) {
  Deno.test(`${language}: three requests teach a trigger that names the work, and not their small words`, async () => {
    const steps = [bash("npm run i18n:sync"), edit("locales/all.json")];
    const { triggers } = await draft(prompts.slice(0, 3).map((prompt) => [prompt, steps]));
    const found = prompts.slice(3).map((prompt) => matched(prompt, [entry("sync", triggers)]));
    assert.deepEqual(found, ["sync", undefined], triggers.join());
  });
}
