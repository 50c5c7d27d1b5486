import { switchCommand } from "../switch_command.ts";

export default switchCommand("enable", "Let a disabled workflow be offered again.");
