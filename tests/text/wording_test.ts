import assert from "node:assert/strict";
import * as fc from "fast-check";
import { asLanguage, languageOf } from "../../lib/text/language.ts";
import { wording } from "../../lib/text/wording.ts";

const say = wording({
  states: { done: "done" },
  saved: (name, count) => `saved ${name} ${count}`,
  listed: ({ names }) => [`about ${names.join(", ")}`],
}, {
  states: { done: "已经完成" },
  saved: (name, count) => `已将${name}复制 ${count} 次`,
  listed: ({ names }) => [`关于${names.join("、")}`],
});

Deno.test("each writer is answered in their own script, and all but Chinese writers in English", () => {
  const cases = {
    "fix the build": "en",
    "修复 login 页面的 bug": "zh",
    "幫我修復 login 頁面的 bug": "zh-Hant",
    "請提交並推送": "zh-Hant",
    "把这个叫「設定」的页面删掉": "zh",
    "提交": "zh",
    "ログイン画面を修正して": "en",
    "実装完了、動作確認": "en",
    "ﾃｽﾄ追加": "en",
    "这个页面的标题里有一个多余的の字，请删掉它": "zh",
    "로그인 화면의 設定 버튼을 고쳐줘": "en",
  };
  for (const [text, language] of Object.entries(cases)) assert.equal(languageOf(text), language, text);
  assert.deepEqual(["zh-Hant", "ja", 3].map(asLanguage), ["zh-Hant", "en", "en"]);
});

Deno.test("a table gives English, Simplified and Traditional text", () => {
  assert.deepEqual(["en", "zh", "zh-Hant"].map((language) => say(language).states.done), [
    "done",
    "已经完成",
    "已經完成",
  ]);
});

Deno.test("only mo's own words become Traditional", () => {
  assert.deepEqual(say("zh-Hant").listed({ names: ["发布", "/srv/项目"] }), ["關於发布、/srv/项目"]);
  const anyText = fc.string({ unit: fc.constantFrom(..."重复发后a \ufdd0😀") });
  fc.assert(fc.property(anyText, (name) => say("zh-Hant").saved(name, 2) === `已將${name}複製 2 次`));
});

Deno.test("a character with several Traditional forms takes the one of its word", () => {
  const text = wording("", "恢复之后，重复的标签和签名在这里；只有系统关系，干净的面板，批准并准备回复，每周发布")(
    "zh-Hant",
  );
  assert.equal(text, "恢復之後，重複的標籤和簽名在這裡；只有系統關係，乾淨的面板，批准並準備回覆，每週發布");
});
