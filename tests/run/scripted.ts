// Both drivers in this process, on real files, with a function in place of the model and the user.
import { unlaunched } from "../../lib/hosts/launch/failures.ts";
import { nextSteps, reportDone, reportFailure } from "../../lib/run/conversation/commands.ts";
import { drive } from "../../lib/run/headless/driver.ts";
import { Run } from "../../lib/run/run.ts";
import { scopeIn } from "../workflow/builders.ts";

export const shellStep = (id, cmd, depends_on = [], more = {}) => ({
  ...{ id, kind: "tool", tool: "shell", params: { cmd }, depends_on },
  ...more,
});

export const agentStep = (id, depends_on = [], more = {}) => ({
  ...{ id, kind: "agent", agent_type: "self", prompt: `Do ${id}`, depends_on },
  ...more,
});

export const setupOf = (workflow, driver = "headless") => ({ driver, source: "built-in:x.yaml", workflow, allow: [] });

export const createRun = (box, workflow, driver = "headless") =>
  Run.create(scopeIn(box), setupOf(workflow, driver), { task: "the task", cwd: box.project });

/** The workflow with each prompt opening on its step's id, and each command a model's call. */
export function labelled(workflow) {
  const steps = workflow.composition.steps.map((step) => ({
    ...step,
    prompt: `<<${step.id}>> ${step.prompt ?? ""}`,
    ...step.kind === "tool" && { tool: "scripted" },
  }));
  return { ...workflow, composition: { steps } };
}

/** `decide(id, run)` gives a choice, `true` for a success or `false` for a failure, and may take its time. */
export function driveHeadless(run, decide, options = {}) {
  const launch = async ({ prompt }) => {
    const [, id] = /<<(.+?)>>/.exec(prompt) ?? [];
    const verdict = id ? await decide(id, run) : true;
    const failed = unlaunched({ cause: "crashed", message: `${id} broke` }, undefined);
    const ending = verdict === true ? "Result: OK" : `Choice: ${verdict}`;
    return verdict === false ? failed : { ...failed, ok: true, text: `Output of ${id ?? "all"}\n${ending}` };
  };
  const ask = async ({ id }) => {
    const choice = await decide(id, run);
    return choice === false ? { ok: false, error: "No answer" } : { ok: true, choice, output: choice };
  };
  return drive(run, { launcher: { host: "claude", reportsCost: true, launch }, env: {}, ask, ...options });
}

/** Plays a conversation's model, which reports as much at a time as it can. Gives the last reply. */
export async function driveConversation(box, workflow, decide) {
  const created = await createRun(box, workflow, "conversation");
  created.close();
  const [context, { id }] = [{ scope: scopeIn(box), cwd: box.project, callers: [] }, created.files];
  let reply = await nextSteps(context, id);
  while (!reply.run.state.end) {
    const done = [];
    let [step, verdict] = [undefined, true];
    for (step of reply.steps) {
      verdict = await decide(step, reply.run);
      if (verdict !== false) done.push(step);
      if (verdict !== true) break;
    }
    if (done.length > 0) {
      reply = await reportDone(context, id, done, typeof verdict === "string" ? { choice: verdict } : {});
    }
    if (verdict === false && reply.run.state.active.has(step)) reply = await reportFailure(context, id, step);
  }
  return reply;
}
