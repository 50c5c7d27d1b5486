import { bash, commitAndPush, committing, Conversation, uiFix } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { acceptOn, offered, written } from "./support.ts";

export const AWKWARD = `<img src=x onerror=alert(1)></bdi><script>alert(2)</script> "&amp;"`;

const TANGLE = `name: tangle
description: ${JSON.stringify(`发布前检查 ${AWKWARD}`)}
triggers: [发布前检查, "</style><b>bold"]
composition:
  steps:
    - { id: build, kind: tool, tool: shell, params: { cmd: "echo '<svg>' 构建整个项目并且打包" }, on_failure: explain }
    - { id: unit_tests, kind: tool, tool: shell, params: { cmd: npm test }, depends_on: [build], on_failure: explain }
    - { id: security, kind: agent, agent_type: security-reviewer, prompt: Look., depends_on: [build] }
    - id: verdict
      kind: classify
      prompt: Well?
      depends_on: [unit_tests, security]
      output_choices: [通过, 重做, unsure, "<stop>"]
      route:
        - { when: 通过, to: publish }
        - { when: 重做, to: build }
        - { when: unsure, to: verdict }
        - { when: "<stop>", to: tell }
    - { id: publish, kind: agent, agent_type: self, prompt: Publish., on_failure: explain }
    - { id: tell, kind: generate, prompt: Tell., depends_on: [publish] }
    - { id: explain, kind: generate, prompt: Explain. }
`;

/** A project with something in every part of the report. */
export async function busyProject(box) {
  for (const day of ["2026-02-16", "2026-02-24", "2026-03-02"]) committing(box, 2, { day });
  await acceptOn(box, "2026-03-10", "ship");
  for (const [day, looks] of [["2026-03-12", 0], ["2026-03-16", 1], ["2026-03-20", 3]]) {
    const steps = [Array(looks).fill(bash("git status")), commitAndPush("x").slice(1)];
    offered(new Conversation(box, { day }), "commit and push", "ship", { start: true, steps });
  }
  const talk = new Conversation(box, { day: "2026-03-05" });
  for (
    const prompt of [
      "修复登录页面的按钮样式",
      `修复设置页面的按钮样式 ${"长".repeat(30)}${"x".repeat(90)}`,
      AWKWARD,
      "修复首页的按钮样式",
    ]
  ) {
    talk.turn(prompt, uiFix("page.css"));
  }
  await box.mo(["remember", `Never write ${AWKWARD}`]);
  const briefed = new Conversation(box, { day: "2026-03-21" });
  await briefed.ask(`Never write ${AWKWARD}`);
  briefed.say("Understood.").turn("以后提交信息都要用中文");
  await box.mo(["scan"]);
  box.write(`${box.moHome}/workflows/tangle.yaml`, TANGLE);
  written(box, "verify", ["verify it"], { cmd: "exit 3" });
  fakeHost(box, "claude", { "": "Status: DONE\n## Summary\nNothing to do." });
  await box.mo(["brain", "run", "整理文档", "--host", "claude"]);
  await Promise.all([AWKWARD, "检查发布分支", "again"].map((task) => box.mo(["run", "verify", task, "--yes"])));
}
