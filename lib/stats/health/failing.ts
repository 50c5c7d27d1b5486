import { stepsVersion } from "../../checks/observer.ts";
import { byFrequency } from "../../patterns/majority.ts";
import { DEFAULT_TIMEOUT_SECONDS } from "../../run/headless/driver.ts";
import { languageOf } from "../../text/language.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { wording } from "../../text/wording.ts";
import type { YamlEdit } from "../../text/yaml_edit.ts";
import type { LibraryEntry } from "../../workflow/library.ts";
import { commandOf } from "../../workflow/steps.ts";
import { SAY } from "../wording.ts";
import { type Check, disableFix, type EditFix, editFix, WINDOW } from "./finding.ts";

const MIN_FAILURES = 3;
const TIMED_OUT = /Raise its timeout\.$|did not finish in time/;

const REPAIR_PROMPT = wording(
  "Run the command. If it fails, find the cause, fix it if it lies within this request, and run it again.\n" +
    "Request: {{input}}\n",
  "运行该命令。如果失败，找出原因；原因属于本次请求的范围时先修复，再重新运行。\n请求：{{input}}\n",
);

/** More time for a step that ran out of it. For a command that fails, a model that can put the cause right. */
function repairs(entry: LibraryEntry, id: string, errors: string[]): EditFix[] {
  const { composition: { steps }, description } = entry.workflow;
  const step = steps.find((one) => one.id === id);
  if (!step) return [];
  const at = (key: string): (string | number)[] => ["composition", "steps", steps.indexOf(step), key];
  const set = (key: string, value: unknown): YamlEdit => ({ op: "set", path: at(key), value });
  if (errors.filter((error) => TIMED_OUT.test(error)).length * 2 > errors.length) {
    const seconds = 2 * (step.timeout ?? DEFAULT_TIMEOUT_SECONDS);
    return editFix(entry, SAY.health.moreTime(id, seconds), [set("timeout", seconds)]);
  }
  const command = step.kind === "tool" ? commandOf(step) : undefined;
  // Only a tool step is given the request and earlier outputs in its environment.
  if (!command || command.tool === "python" || /\bMO_[A-Z]/.test(command.cmd)) return [];
  return editFix(entry, SAY.health.repair(id), [
    set("kind", "agent"),
    { op: "remove", path: at("tool") },
    { op: "remove", path: at("params") },
    set("agent_type", "self"),
    set("prompt", [step.prompt, REPAIR_PROMPT(languageOf(description))].filter(Boolean).join("\n")),
    set("commands", [command.cmd]),
  ]);
}

/** A step that keeps being left out is either to be insisted on, or not wanted every time. */
function insisting(entry: LibraryEntry, id: string): EditFix[] {
  const { strict, composition: { steps } } = entry.workflow;
  const optional = ["composition", "steps", steps.findIndex((step) => step.id === id), "optional"];
  return [
    ...strict ? [] : editFix(entry, SAY.health.makeStrict, [{ op: "set", path: ["strict"], value: true }]),
    ...editFix(entry, SAY.health.makeOptional(id), [{ op: "set", path: optional, value: true }]),
  ];
}

/** At least half of the latest runs failed. Runs up to a failure of steps that have since been changed are left out. */
export const checkFailing: Check = ({ entry, runs }, { since }) => {
  const today = stepsVersion(entry.workflow);
  const ended = runs.filter(({ status, startedAt }) => ["succeeded", "failed"].includes(status) && startedAt > since)
    .slice(0, WINDOW);
  const outdated = ended.findIndex(({ failure }) => failure && failure.version !== today);
  const recent = outdated < 0 ? ended : ended.slice(0, outdated);
  const failed = recent.filter(({ failure }) => failure);
  if (failed.length < MIN_FAILURES || failed.length * 2 < recent.length) return undefined;
  const [step = "", count = 0] = byFrequency(failed.map(({ failedStep }) => failedStep))[0] ?? [];
  const missed = failed.filter(({ steps }) => steps[step] === "missed");
  if (missed.length * 2 > count) {
    return {
      summary: SAY.health.leftOut(missed.length, recent.length, step),
      evidence: [...new Set(missed.map(({ task }) => oneLine(task, 100)))].slice(0, 3),
      fixes: () => [...insisting(entry, step), disableFix(entry)],
    };
  }
  const errors = failed.filter(({ failedStep }) => failedStep === step).map(({ failure }) => failure?.error ?? "");
  return {
    summary: SAY.health.failing(failed.length, recent.length, count, step),
    evidence: [...new Set(errors.map((error) => oneLine(redact(error), 140)))].filter(Boolean).slice(0, 3),
    fixes: () => [...repairs(entry, step, errors), disableFix(entry)],
  };
};
