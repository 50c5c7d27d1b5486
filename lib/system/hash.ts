/**
 * Sixteen hex digits that identify a text. Stored ids are made with it, so its results must never change.
 * It is quick to load and run, and no defence against a forger: use SHA-256 for that.
 */
export function shortHash(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x2545f491;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low ^ unit, 0x85ebca77) + high | 0;
    low ^= low >>> 13;
  }
  return finish(high + text.length) + finish(low);
}

function finish(word: number): string {
  word = Math.imul(word ^ word >>> 16, 0x85ebca6b);
  word = Math.imul(word ^ word >>> 13, 0xc2b2ae35);
  return ((word ^ word >>> 16) >>> 0).toString(16).padStart(8, "0");
}
