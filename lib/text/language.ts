export type Language = "en" | "zh";

/** Chinese if Han characters carry a fair part of the text, which may well hold English terms and paths too. */
export function languageOf(text: string): Language {
  const start = text.slice(0, 2000);
  const han = start.match(/[\u3400-\u9fff]/g)?.length ?? 0;
  if (han === 0 || /[\u3040-\u30ff]/.test(start)) return "en";
  return han * 2 >= (start.match(/[A-Za-z]+/g)?.length ?? 0) ? "zh" : "en";
}
