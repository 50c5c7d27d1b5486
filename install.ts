// Installs mo from a clone: `deno task install`, with the flags of `mo install`.
import { runProgram } from "./lib/cli/program.ts";
import { setAsideRuntimeVariables } from "./lib/system/runtime_variables.ts";
import { THIS_PROCESS } from "./lib/system/surroundings.ts";

setAsideRuntimeVariables();
// A large scan starts `script` again as a thread, which only main.ts can be.
Deno.exit(await runProgram(["install", ...Deno.args], { ...THIS_PROCESS, script: import.meta.resolve("./main.ts") }));
