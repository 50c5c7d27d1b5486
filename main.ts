import { runHook, runHookIfCalled } from "./hooks/boundary.ts";
import { setAsideRuntimeVariables } from "./lib/system/runtime_variables.ts";

if ("WorkerGlobalScope" in globalThis) {
  (await import("./lib/patterns/scan_thread.ts")).serveBatches();
} else {
  setAsideRuntimeVariables();
  // A hook is dispatched before any flag parser runs, because a usage error's exit code would drop the user's prompt.
  if (Deno.args[0] === "hook" && !Deno.args.includes("--help")) await runHook(Deno.args.slice(1));
  if (Deno.args.length === 0) await runHookIfCalled();

  const { runProgram } = await import("./lib/cli/program.ts");
  Deno.exit(await runProgram(Deno.args));
}
