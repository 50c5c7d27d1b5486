import { runAsHook, runAsHookIfCalled } from "./hooks/boundary.ts";
import { HOOK_ENTRY } from "./lib/system/detach.ts";
import { join } from "./lib/system/path.ts";
import { APP_FOLDER, setAsideRuntimeVariables } from "./lib/system/runtime_variables.ts";
import { THIS_PROCESS } from "./lib/system/surroundings.ts";

if ("WorkerGlobalScope" in globalThis) {
  (await import("./lib/patterns/scan_thread.ts")).serveBatches();
} else {
  setAsideRuntimeVariables();
  // A hook is dispatched before any flag parser runs, because a usage error's exit code would drop the user's prompt.
  // A binary that has taken a runtime's place is given that runtime's flags and script first.
  const script = Deno.args[0] === "run"
    ? Deno.args.findIndex((word) => word.endsWith(join(APP_FOLDER, HOOK_ENTRY)))
    : -1;
  const args = Deno.args.slice(script + 1);
  if (args[0] === "hook" && !args.includes("--help")) await runAsHook(args.slice(1));
  if (Deno.args.length === 0) await runAsHookIfCalled();

  const { runProgram } = await import("./lib/cli/program.ts");
  Deno.exit(await runProgram(Deno.args, THIS_PROCESS));
}
