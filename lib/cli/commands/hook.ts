import { command } from "../command.ts";

// Only its help is reached here: main.ts runs the hook itself, before any flag is parsed.
export default command("hook", "Handle a Claude Code or Codex hook event; always exits 0", [
  "MO_DEBUG=1 mo hook --host claude < payload.json",
]).option("--host <host>", "claude or codex; by default, detected from the event on stdin");
