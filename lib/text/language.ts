import { simplified, traditionalAt } from "./traditional.ts";

/** The languages that mo itself writes: English, and Chinese in Simplified or Traditional characters. */
export const LANGUAGES = ["en", "zh", "zh-Hant"] as const;

export type Language = typeof LANGUAGES[number];

/** Everyday Japanese characters that neither kind of Chinese uses, after OpenCC's table of them (Apache-2.0). */
const JAPANESE_FORMS = "両乗亀亜仏仮価倹働児円処剣剤剰労効勅勧勲匂単厳収唖営噛団囲図圏圧塁塩増壊壌壱売変奨嬢実寛対専" +
  "尭峠巌巣巻帯帰庁広廃弐弾従徳徴応恵悩悪懐戦戯戻払抜択拝拠拡挙挿捜掲掻揺摂撃撹斉斎晩暁暦曽枠栄" +
  "桜桝桟検楽様権歓歩歯歳歴殻毎気沢浄涙渇済渉渋渓満滝瀬焼犠猟獣畑畳痩発県砕稲穂穏穣竜粋粛経絵継" +
  "続総緑縁縄縦繊繍聴脳臓艶荘蔵薫薬蛍蝋覇覚覧観訳読謡譲賛転軽辺込逓遅郷酔醤醸釈鉄鉱銭鋳錬録関閲" +
  "闘陥険隠雑霊頴頼顔顕駅駆騒験髄髪鴎鶏鹸麹麺黒黙齢";

const HAN = /[\u3400-\u9fff]/g;

/** Whether text with Han characters is Japanese. A stray kana in a long Chinese text does not make it so. */
export function isJapanese(text: string): boolean {
  const han = text.match(HAN) ?? [];
  const kana = text.match(/[\u3041-\u30fa\uff66-\uff9d]/g)?.length ?? 0;
  return (kana + 4 * han.filter((character) => JAPANESE_FORMS.includes(character)).length) * 8 > han.length;
}

/** The language to answer in: Chinese if it carries a fair part of the text, beside terms and paths; else English. */
export function languageOf(text: string): Language {
  const start = text.slice(0, 2000);
  const han = start.match(HAN);
  if (!han || isJapanese(start)) return "en";
  if (han.length * 2 < (start.match(/[A-Za-z\u0400-\u04ff]+|[\uac00-\ud7af]/g)?.length ?? 0)) return "en";
  const traditional = han.filter((character) => simplified(character) !== character).length;
  const isTraditional = traditional > 0 &&
    traditional > han.filter((character) => traditionalAt(character, 0) !== character).length;
  return isTraditional ? "zh-Hant" : "zh";
}

/** A language that was stored, or English if the value names none. */
export function asLanguage(value: unknown): Language {
  return LANGUAGES.find((language) => language === value) ?? "en";
}
