function plain(text: string): string {
  return text.normalize("NFKC").replace(/^[\s*_`"'“”「」#>-]+|[\s*_`"'“”「」.。!]+$/g, "").toLowerCase();
}

/** The choice that a word stands for: as spelt, else whatever its case and the marks around it. */
export function matchChoice(word: string, choices: string[]): string | undefined {
  if (choices.includes(word.trim())) return word.trim();
  const near = word.length > 1000 ? [] : choices.filter((choice) => plain(choice) === plain(word));
  return near.length === 1 ? near[0] : undefined;
}

/** The choice in a model's answer: on its last `Choice:` line, else alone on its last or first line. */
export function choiceIn(answer: string, choices: string[]): string | undefined {
  const lines = answer.split("\n").filter((line) => line.trim());
  const labelled = lines.flatMap((line) => /^[\s#*_`"-]*(?:choice|选择|選擇)[\s*_`]*[:：](.*)/i.exec(line)?.[1] ?? [])
    .at(-1);
  if (labelled !== undefined) return matchChoice(labelled, choices);
  return matchChoice(lines.at(-1) ?? "", choices) ?? matchChoice(lines[0] ?? "", choices);
}
