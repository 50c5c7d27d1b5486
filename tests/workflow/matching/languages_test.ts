import assert from "node:assert/strict";
import { actOf } from "../../../lib/workflow/matching/request.ts";
import { entry, matched } from "./entry.ts";

/** For each language: triggers, requests that use them in another form, and prompts that only speak of the work. */
const CASES = {
  Spanish: {
    triggers: ["revisión de código", "desplegar", "conciliar facturas"],
    asked: [
      "revision de codigo",
      "revisa el código, por favor",
      "¿puedes hacer una revisión del código?",
      "despliega la aplicación",
      "no olvides desplegar",
      "concilia las facturas de marzo",
      "revisio\u0301n de co\u0301digo",
    ],
    spoken: [
      "no revises el código",
      "¿cómo se hace la revisión de código?",
      "ya hice la revisión de código",
      "no hace falta desplegar",
      "borra el script de despliegue",
      "arregla el botón sin desplegar",
      "¿desplegamos los viernes?",
    ],
  },
  Portuguese: {
    triggers: ["revisão de código", "atualizar dependências"],
    asked: [
      "revisao de codigo",
      "revise o código por favor",
      "você pode atualizar as dependências?",
      "atualize as dependencias",
    ],
    spoken: ["não atualize as dependências", "como funciona a revisão de código?", "já atualizei as dependências"],
  },
  French: {
    triggers: ["revue de code", "déployer", "mettre à jour les dépendances", "vider le cache"],
    asked: [
      "fais une revue du code",
      "peux-tu deployer l'application ?",
      "déploie en production",
      "videz le cache",
      "mets à jour les dépendances",
    ],
    spoken: [
      "ne déploie pas",
      "vide pas le cache",
      "est-ce qu'il faut déployer",
      "pas besoin de revue de code",
      "comment déployer ?",
      "j'ai déjà déployé",
      "corrige ça sans déployer",
    ],
  },
  German: {
    triggers: ["Code prüfen", "Tests schreiben", "Abhängigkeiten aktualisieren"],
    asked: [
      "prüfe bitte den Code",
      "pruefe den Code",
      "kannst du Tests für den Parser schreiben?",
      "schreib Tests für den Parser",
      "aktualisiere die Abhangigkeiten",
    ],
    spoken: [
      "bitte keine Tests schreiben",
      "prüfe den Code nicht",
      "wie schreibe ich Tests?",
      "ich habe den Code geprüft",
    ],
  },
  Russian: {
    triggers: ["ревью кода", "обновить зависимости", "сверить счета"],
    asked: [
      "сделай ревью кода",
      "обнови зависимости",
      "можешь обновить зависимости?",
      "сверь счета за март",
      "не забудь обновить зависимости",
    ],
    spoken: [
      "не обновляй зависимости",
      "как обновить зависимости?",
      "я уже обновил зависимости",
      "ревью кода не нужно",
    ],
  },
  Japanese: {
    triggers: ["コードレビュー", "デプロイ", "バグ修正", "請求書発行"],
    asked: [
      "コードをレビューしてください",
      "コードレビューをお願いします",
      "本番にデプロイしてもらえますか？",
      "ログイン画面のバグを直して",
      "テストを実行してデプロイして",
      "請求書を発行して",
      "ﾃﾞﾌﾟﾛｲして",
    ],
    spoken: [
      "デプロイしないでください",
      "コードレビューは不要です",
      "デプロイはどうやってやりますか",
      "昨日デプロイしました",
      "デプロイせずにテストを実行して",
      "デプロイスクリプトを削除して",
    ],
  },
  Korean: {
    triggers: ["코드 리뷰", "배포", "버그 수정"],
    asked: ["코드를 리뷰해 주세요", "코드리뷰 부탁해요", "운영에 배포해줘", "로그인 버그를 고쳐줘", "배포해 줄래요?"],
    spoken: [
      "배포하지 마세요",
      "코드 리뷰는 필요 없어요",
      "배포는 어떻게 하나요?",
      "어제 배포했어요",
      "배포 스크립트를 삭제해줘",
    ],
  },
};

for (const [language, { triggers, asked, spoken }] of Object.entries(CASES)) {
  const library = [entry("own", triggers)];

  Deno.test(`${language}: accents, endings and filler words make no difference to a request`, () =>
    assert.deepEqual(asked.filter((prompt) => !matched(prompt, library)), []));

  Deno.test(`${language}: a refusal, a question, a report or a mention does not match`, () =>
    assert.deepEqual(spoken.filter((prompt) => matched(prompt, library)), []));
}

Deno.test("an act has one name in every language", () => {
  const prompts = [
    ...["now fix that PR", "把这个问题修一下", "corrige el fallo", "conserte o erro", "corrige l'erreur de connexion"],
    ...["kannst du den Fehler beheben?", "исправь ошибку", "バグを直してください", "버그를 수정해 주세요"],
  ];
  for (const prompt of prompts) assert.equal(actOf(prompt), "fix", prompt);
  assert.deepEqual(["do a code review", "how do I fix it?", "don't push"].map(actOf), ["review", undefined, undefined]);
});
