// What a prompt says to mo, as opposed to the model.

/** A prompt that is wholly addressed to mo. */
export type TypedCommand =
  | { kind: "yes" | "no" | "show"; id: number | undefined }
  | { kind: "remember" }
  | { kind: "rule"; text: string }
  | { kind: "use"; name: string; task: string };

/** Reads `mo yes|no|show [id]`, `mo remember`, `mo rule TEXT` and `mo use NAME task`, typed with a Chinese keyboard too. */
export function typedCommand(prompt: string): TypedCommand | undefined {
  if (!/^[mｍ][oｏ]\s/i.test(prompt)) return undefined;
  const [, name, task = ""] = /^\S+\s+use\s+([^\s:：,，]+)[\s:：,，]*([^]*)$/i.exec(prompt) ?? [];
  if (name) return { kind: "use", name, task };
  const rule = /^\S+\s+rule(?:$|[\s:：]+)([^]*)$/i.exec(prompt);
  if (rule) return { kind: "rule", text: rule[1] ?? "" };
  const text = prompt.length > 40 ? "" : prompt.normalize("NFKC").toLowerCase();
  const [, kind, id] = /^mo\s+(yes|no|show|remember)(?:\s+#?(\d{1,9}))?[.!。]?$/.exec(text) ?? [];
  if (kind === "remember") return id ? undefined : { kind };
  return kind === "yes" || kind === "no" || kind === "show" ? { kind, id: id ? Number(id) : undefined } : undefined;
}

/** `--no` as the first or last word, or `skip` alone or before a comma or colon. */
export function exemptsTurn(prompt: string): boolean {
  return /^(?:--no(?:[\s,，:：]|$)|(?:skip|跳过|跳過)\s?(?:[,:，：]|[.。!]?$))/i.test(prompt) ||
    /[\s,，。]--no$/.test(prompt.slice(-8));
}

/** "don't run orchestrator", unless it is only quoted. */
export function exemptsConversation(prompt: string): boolean {
  if (!/orchestrator/i.test(prompt)) return false;
  return /(?<!["“`「])(?:\b(?:don['’]?t|do not) run (?:the )?|(?:不要|别|別)(?:运行|運行|跑) ?)(?:meta-)?orchestrator/i
    .test(prompt);
}

const VERBS = "run|use|do|add|check|make|write|start|commit|push|test|update|create|follow|keep|ask|review|format|" +
  "lint|build|include|read|verify|finish|end|open|bump|tag|deploy|put|call|pull|rebase|remember|fix|send|show|clean";
const STANDING_ORDER_EN = new RegExp(
  "\\bfrom now on\\b|(?:^|[.!,;:\\n]\\s?|\\b(?:please|and|you (?:should|must)|you to|remember to|make sure (?:to|you)) )" +
    `always (?:${VERBS})\\b`,
  "i",
);
const STANDING_ORDER_ZH =
  /(?:^|[，。！；：,.;:\s请請你]|帮我|幫我)(?:记住|記住)(?!密码|密碼|我(?![的们們])|登录|登入|了|不|[功按选選])|(?:以后|以後|今后|今後|往后|从现在|從現在)(?:开始|開始|起)?[，,]?(?:每次|都)|每次[^。！？\n]{0,30}?(?:都要|都得|都先|都请|都請|都帮|都幫|都按|都这样|都這樣|记得|記得|必须|必須)/;
const COMPLAINT_ZH = /报错|報錯|崩溃|崩潰|失败|失敗|很慢|太慢|好久|很久|太麻烦|重新登|为什么|為什麼/;

/** "from now on", "always", 记住 or 每次 used as an instruction, and not to describe a fault. */
export function isStandingOrder(prompt: string): boolean {
  // The patterns are slow to compile, and few prompts need them.
  const start = prompt.slice(0, 500).toLowerCase();
  if (!["from now", "always", "记住", "記住", "每次", "都"].some((hint) => start.includes(hint))) return false;
  const text = prompt.slice(0, 500).replace(/```[^]*|`[^`]*`|"[^"]*"|“[^”]*”|「[^」]*」/g, " ");
  if (STANDING_ORDER_EN.test(text)) return true;
  const order = STANDING_ORDER_ZH.exec(text)?.[0];
  return order !== undefined && !(order.startsWith("每次") && COMPLAINT_ZH.test(text));
}

const ACKNOWLEDGEMENTS = "ok(?:ay)?|k|y|yes|yeah|yep|yup|no|nope|sure|done|thanks|thank you|thx|great|good|nice|cool|" +
  "perfect|lgtm|sounds good|looks good|got it|right|agreed?|please|x|好的?|好啊|好吧|是的?|对|對|嗯+|行|可以|收到|" +
  "谢谢|謝謝|没问题|沒問題|明白了?|知道了|👌|👍|✓";
const GO_AHEAD =
  "go(?: on| ahead| for it)?|start|begin|continue|carry on|proceed|keep going|do (?:it|that|both|so)|retry|" +
  "try again|let['’]?s (?:do (?:it|that)|go)|and|then|now|(?:option )?[1-9a-d]|继续|繼續|接着|開始|开始|做吧|改吧|" +
  "就这样|就這樣|再试一次|再試一次|重试|重試|请|請|吧";

function consistsOf(prompt: string, phrases: RegExp): boolean {
  return prompt.length <= 60 && prompt !== "" && /^[\s.,!~，。！、]*$/.test(prompt.replace(phrases, ""));
}

const wholePhrases = (list: string): RegExp =>
  new RegExp(
    `(?<![a-z])(?:${list.split(/\|(?![^(]*\))/).sort((a, b) => b.length - a.length).join("|")})(?![a-z])`,
    "gi",
  );

let acknowledgements: RegExp | undefined;
let goAheads: RegExp | undefined;

/** "ok", "thanks", 好的 and the user's own such words, with nothing else. */
export function isAcknowledgement(prompt: string, extraWords: string[] = []): boolean {
  if (prompt.length > 60) return false;
  const bare = prompt.toLowerCase().replace(/[\s.!。！]+$/, "");
  return extraWords.some((word) => word.toLowerCase() === bare) ||
    consistsOf(prompt, acknowledgements ??= wholePhrases(ACKNOWLEDGEMENTS));
}

/** "yes, go on" and the like: a prompt that has no request of its own. */
export function isGoAhead(prompt: string): boolean {
  return prompt.length <= 60 && consistsOf(prompt, goAheads ??= wholePhrases(`${ACKNOWLEDGEMENTS}|${GO_AHEAD}`));
}
