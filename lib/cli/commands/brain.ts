import { resume, run } from "../brain/run.ts";
import { save } from "../brain/save.ts";
import { say } from "../brain/say.ts";
import { audit, status } from "../brain/status.ts";
import { step } from "../brain/step.ts";
import { command } from "../command.ts";

export default command("brain", "Have one model plan, and others do the work", [
  'mo brain run "find out why the nightly export is slow, and fix it"',
  "mo brain status",
]).addCommand(run).addCommand(resume).addCommand(say).addCommand(status).addCommand(audit).addCommand(save).addCommand(
  step,
);
