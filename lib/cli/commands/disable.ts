import { switchCommand } from "../switch_command.ts";

export default switchCommand("disable", "Stop offering a workflow, and keep its file.");
