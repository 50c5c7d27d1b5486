import { matchPrompt } from "../../../lib/workflow/matching/matcher.ts";
import { compileProfile } from "../../../lib/workflow/matching/profile.ts";

/** A library entry whose profile has been through JSON, as a cached one has. */
export function entry(name, triggers, more = {}) {
  const workflow = {
    ...{ name, triggers, path: `${name}.yaml`, source: "user", description: "", negKeywords: [], examples: [] },
    ...{ loose: false, always: false, priority: 0, ...more },
  };
  return { ...workflow, profile: JSON.parse(JSON.stringify(compileProfile(workflow))) };
}

export const matched = (text, entries) => matchPrompt(text, entries).best?.entry.name;
export const scoreOf = (text, entries) => matchPrompt(text, entries).best?.score;
