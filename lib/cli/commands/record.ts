import { updateVerdicts } from "../../drafts/verdicts.ts";
import { type Invocation, withMemory } from "../../memory/mod.ts";
import { declaredFields } from "../../patterns/invocation.ts";
import { judge, loadCandidates, MAX_CANDIDATES } from "../../patterns/judge.ts";
import { anyLauncher } from "../../patterns/model_call.ts";
import { withRecorder } from "../../patterns/recorder.ts";
import { needsVerdict } from "../../patterns/status.ts";
import { assertReadable, isRecording, readPolicy } from "../../projects/policy.ts";
import { readConfig } from "../../system/config.ts";
import { UserError } from "../../system/errors.ts";
import { shortHash } from "../../system/hash.ts";
import type { Scope } from "../../system/project.ts";
import { isoNow } from "../../system/surroundings.ts";
import { matchedName } from "../../turns/marker.ts";
import { tidySignature } from "../../turns/signature.ts";
import { projectCommand, routineNumber, scopeOf } from "../command.ts";
import { printJson, warn } from "../output.ts";

async function judgedPattern(scope: Scope, invocation: Invocation): Promise<number | undefined> {
  const candidates = await withMemory(scope, async (memory) => {
    const largest = (await memory.patterns()).sort((a, b) => b.total - a.total || b.id - a.id).slice(0, MAX_CANDIDATES);
    return loadCandidates(memory, largest.map(({ id }) => id));
  });
  if (candidates.length === 0) return undefined;
  const answer = await judge(anyLauncher(readConfig(scope.home)), invocation, candidates);
  if (answer.ok) return answer.value;
  warn(`mo: --judge failed, so --signature picks the routine: ${answer.cause}.`);
  return undefined;
}

export default projectCommand("record", "Record a task by hand", [
  'mo record --signature "Read → Edit → test" --family config-update',
])
  .requiredOption("--signature <shape>", "the steps, joined by → or ->, and by | where parallel")
  .requiredOption("--family <name>", "a short name for the task")
  .option("--matched <workflow>", "the workflow that was followed, or null")
  .option("--pattern-id <id>", "the routine that it belongs to", routineNumber)
  .option("--judge", "have a cheap model pick its routine; this makes one call on your account")
  .option("--intent <text>", "what the task was, in a sentence")
  .option("--trivial", "log it without counting it")
  .action(async (options) => {
    const signature = tidySignature(options.signature);
    if (!signature) {
      throw new UserError("Cannot record a blank --signature", { remedy: 'Give its steps, as in "Read → Edit".' });
    }
    const scope = scopeOf(options);
    const policy = readPolicy(scope.home);
    assertReadable(scope.project, policy);
    if (!isRecording(scope.project, policy)) {
      throw new UserError("Cannot record: mo is paused, or this project is ignored", {
        remedy: "See `mo pause --off` and `mo config`.",
      });
    }
    const matched = matchedName(options.matched);
    const invocation: Invocation = {
      id: shortHash(crypto.randomUUID()),
      timestamp: isoNow(),
      prompt: "",
      calls: [],
      signature,
      ...declaredFields({ ...options, signature, matched: matched ?? "" }),
    };
    const counts = !invocation.trivial && !invocation.matched;
    const patternId = options.patternId ??
      (options.judge && counts ? await judgedPattern(scope, invocation) : undefined);
    const { pattern } = await withRecorder(scope, async (recorder) => {
      if (patternId && !await recorder.memory.pattern(patternId)) {
        warn(`mo: there is no routine ${patternId}, so --signature picks one.`);
      }
      return recorder.record({ invocation, patternId });
    });
    if (pattern && needsVerdict(pattern, policy.config.threshold)) await updateVerdicts(scope, [pattern]);
    printJson({
      recorded: true,
      signature: invocation.signature,
      matched_workflow: invocation.matched ?? null,
      trivial: invocation.trivial ?? false,
      pattern_id: pattern?.id ?? null,
      count: pattern?.count ?? null,
      recorded_at: invocation.timestamp,
    });
  });
