// Mends the files that say what may be recorded, so that every opt-out which is in force stays so.
import { configPath } from "../system/config.ts";
import { DamageError, keepDamaged } from "../system/damage.ts";
import { EncodingError, readTextIfExists, replaceFile, statIfExists } from "../system/files.ts";
import { pausesPath, readPauses, setPaused } from "../system/pauses.ts";
import { optOutsPath, readHistory, salvageHistory, writeHistory } from "./opt_outs.ts";
import { updatePolicy } from "./policy.ts";
import { projectRecordPath, readProjectRecord, salvageProjectRecord } from "./project_record.ts";

function isDamaged(read: () => unknown): boolean {
  try {
    read();
    return false;
  } catch (error) {
    if (error instanceof DamageError || error instanceof EncodingError) return true;
    throw error;
  }
}

/** Tells what it mended, in sentences, and where the damaged files are kept. Wrong settings are the user's to correct. */
export function mendFiles(home: string): { mended: string[]; kept: string[] } {
  const [mended, kept]: [string[], string[]] = [[], []];
  const mend = (path: string, rewrite: (text: string) => unknown, outcome: string): void => {
    const text = readTextIfExists(path) ?? "";
    if (text) kept.push(keepDamaged(path));
    rewrite(text);
    mended.push(`${path} was damaged. ${outcome}`);
  };
  const { damage } = readProjectRecord(home);
  if (damage) {
    const rewrite = (text: string) => replaceFile(projectRecordPath(home), salvageProjectRecord(text), { mode: 0o600 });
    mend(damage.path, rewrite, "The lines that could not be read were taken out.");
  }
  if (isDamaged(() => readPauses(home))) {
    mend(
      pausesPath(home),
      () => setPaused(home, true),
      "It may have held a pause, so mo is paused until `mo pause --off`.",
    );
  }
  const hasLostSettings = statIfExists(configPath(home))?.size === 0;
  if (isDamaged(() => readHistory(home))) {
    const outcome = hasLostSettings
      ? "config.json is empty too, so opt-outs may be lost. mo is paused: set them again, then run `mo pause --off`."
      : "Your opt-outs still hold. Of one that you had ended, `mo scan` may now read what it kept out.";
    if (hasLostSettings) setPaused(home, true);
    mend(optOutsPath(home), (text) => writeHistory(home, salvageHistory(home, text)), outcome);
  }
  const inForce = readHistory(home)?.optOuts.filter(({ to }) => !to) ?? [];
  if (inForce.length > 0 && hasLostSettings) {
    const settings: Record<string, string[]> = {};
    for (const { setting, entry } of inForce) settings[setting] = [...new Set(settings[setting]).add(entry)];
    const rewrite = () => replaceFile(configPath(home), `${JSON.stringify(settings, null, 2)}\n`);
    mend(configPath(home), rewrite, "It has your opt-outs again, and the defaults for all else.");
  }
  if (mended.length > 0) updatePolicy(home);
  return { mended, kept };
}
