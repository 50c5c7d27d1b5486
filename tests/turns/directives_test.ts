import assert from "node:assert/strict";
import * as directives from "../../lib/turns/directives.ts";
import { findMarkerLine, parseMarker } from "../../lib/turns/marker.ts";
import { cleanPrompt } from "../../lib/turns/prompt_text.ts";
import { signatureKey } from "../../lib/turns/signature.ts";

function assertTells(test, yes: string[], no: string[]) {
  assert.deepEqual([...yes, ...no].filter((text) => test(text)), yes);
}

Deno.test("--no and skip exempt a turn only as opt-outs", () =>
  assertTells(
    directives.exemptsTurn,
    ["--no fix it", "fix it --no", "skip", "Skip, just fix it", "skip: fix it", "skip：修一下"],
    ["skip the flaky test", "commit with --no-verify", "--no-verify it", "pass --no to the script"],
  ));

Deno.test("don't run orchestrator exempts a conversation unless it is quoted", () =>
  assertTells(
    directives.exemptsConversation,
    ["don't run orchestrator", "Please don’t run the orchestrator today", "不要运行 orchestrator"],
    ['document the phrase "don\'t run orchestrator"', "run orchestrator", "don't run the tests"],
  ));

Deno.test("always and its kin count only as instructions", () =>
  assertTells(
    directives.isStandingOrder,
    [
      "From now on run lint first",
      "always run the tests before a commit",
      "Fix it, and always add a test",
      "记住：先跑测试再提交",
      "每次改完都要跑测试",
      "以后每次都先 lint",
    ],
    [
      "it always crashes",
      "the tests always run twice",
      "每次点击都报错",
      "每次启动都要等很久",
      "加一个记住密码的功能",
      'the banner says "from now on"',
    ],
  ));

Deno.test("a go-ahead has no request of its own", () =>
  assertTells(directives.isGoAhead, ["yes, go on", "ok do it", "Continue.", "好的，继续", "2"], [
    "yes, commit it",
    "go test",
    "继续修复登录",
    "",
  ]));

Deno.test("a standing order is one in every language, and never as a question", () =>
  assertTells(directives.isStandingOrder, [
    "can you use pnpm from now on?",
    "from now on use pnpm, ok?",
    "do it so from now on",
    "a partir de ahora usa pnpm",
    "de agora em diante use pnpm",
    "désormais, utilise pnpm",
    "verwende ab jetzt pnpm",
    "всегда запускай тесты перед коммитом",
    "今後はpnpmを使ってください",
    "앞으로 pnpm을 사용해 주세요",
  ], [
    "should we use pnpm from now on?",
    "should we use pnpm from now on",
    "from now on, is pnpm the default?",
    "we use pnpm from now on?",
    "以后都用 pnpm 吗？",
    "¿usamos pnpm a partir de ahora?",
    "devemos usar pnpm de agora em diante?",
    "faut-il utiliser pnpm désormais ?",
    "sollen wir ab jetzt pnpm verwenden?",
    "тест всегда падает",
    "今後はpnpmを使うべきですか",
    "앞으로 pnpm을 사용할까요?",
    "never push to main",
  ]));

Deno.test("a rule lasts if it says always or never", () =>
  assertTells(directives.isLastingRule, [
    ...[
      "Never push to main",
      "- always run lint",
      "永远不要改 lock 文件",
      "nunca subas a main",
      "nunca faça push na main",
    ],
    ...["ne pousse jamais sur main", "pushe niemals auf main", "никогда не пушь в main", "絶対にmainにpushしないで"],
    "절대 main에 푸시하지 마세요",
  ], ["don't push yet", "it never finishes", "never mind", "never seen that", "nunca funciona", "先别提交"]));

Deno.test("a prohibition is an order not to do something", () =>
  assertTells(directives.isProhibition, [
    ...["Do not amend commits", "fix it, but don't push", "avoid mocks", "stop adding comments", "never use any"],
    ...[
      "不要改测试",
      "no toques los tests",
      "não mexa nos testes",
      "ne touche pas aux tests",
      "bitte keine Mocks verwenden",
    ],
    ...["не трогай тесты", "テストを変更しないで", "테스트를 수정하지 마세요"],
  ], [
    ...[
      "I don't like it",
      "don't forget to push",
      "stop the server",
      "it does not work",
      "别忘了提交",
      "no funciona el login",
    ],
    ...["das funktioniert nicht", "кнопка не работает", "why don't we push?"],
  ]));

Deno.test("a go-ahead and an acknowledgement are known in every language", () => {
  assertTells(directives.isGoAhead, [
    ...[
      "はい、お願いします",
      "続行",
      "네, 진행해 주세요",
      "да, давай",
      "sí, adelante",
      "ok, dale",
      "sim, pode continuar",
    ],
    ...["oui, vas-y", "ja, mach weiter", "好，繼續"],
  ], [
    "はい、コミットして",
    "네, 배포해 주세요",
    "да, удали его",
    "sí, borra el archivo",
    "ja, lösche die Datei",
    "siga2x",
  ]);
  assertTells(
    directives.isAcknowledgement,
    ["ありがとうございます", "감사합니다", "спасибо!", "gracias", "obrigado", "merci beaucoup", "danke schön"],
    ["お願いします", "продолжай", "adelante"],
  );
});

Deno.test("only a whole prompt is a command to mo", () => {
  assert.deepEqual(directives.typedCommand("Mo yes #2"), { kind: "yes", id: 2 });
  assert.deepEqual(directives.typedCommand("ｍｏ　ｓｈｏｗ。"), { kind: "show", id: undefined });
  assert.deepEqual(directives.typedCommand("mo use ship: v2\nsoon"), { kind: "use", name: "ship", task: "v2\nsoon" });
  for (const prompt of ["mo yes please do", "what does mo yes do", "mo no longer starts"]) {
    assert.equal(directives.typedCommand(prompt), undefined);
  }
});

Deno.test("arrows, spacing, parallel order and generate make no difference to a signature", () => {
  assert.equal(new Set(["A→b|agent", "A -> agent|b", "a → generate | B"].map(signatureKey)).size, 1);
  assert.notEqual(signatureKey("Read → Read → Edit"), signatureKey("Read → Edit"));
});

Deno.test("a marker's fields come in any order, bare or quoted", () => {
  const marker = (fields) => parseMarker(findMarkerLine(`Done.\n<!-- meta-orchestrator: ${fields} -->`));
  assert.deepEqual(marker("family=fix sig=Read -> git commit matched=null pattern=4 x=y --trivial"), {
    signature: "Read → git commit",
    family: "fix",
    pattern: 4,
    trivial: true,
  });
  assert.deepEqual(marker('sig=A intent="set a=1 --> b" pattern=one'), { signature: "A", intent: "set a=1 --> b" });
  assert.deepEqual(marker("intent=“修 bug” family=x"), { family: "x", intent: "修 bug" });
  assert.equal(marker("sig=... family=..."), undefined);
});

Deno.test("the last marker line wins", () => {
  const reply =
    "<!-- meta-orchestrator: sig=A -->\ntext <!-- meta-orchestrator: sig=B --> <!-- meta-orchestrator: sig=C -->";
  assert.equal(parseMarker(findMarkerLine(reply)).signature, "B");
});

Deno.test("wrappers are taken off a prompt", () => {
  const wrapped = [
    "<system_instruction>\nBe brief.\n</system_instruction>\n\nfix it",
    "<ide_opened_file>a.ts</ide_opened_file>fix it<ide_selection>x</ide_selection>",
    "# Context from my IDE setup:\n## Open tabs\n## My request for Codex:\nfix it",
  ];
  assert.deepEqual(wrapped.map(cleanPrompt), ["fix it", "fix it", "fix it"]);
});
