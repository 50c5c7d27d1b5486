// Installs mo from a clone: `deno task install`, with the flags of `mo install`.
import { runProgram } from "./lib/cli/program.ts";
import { setAsideRuntimeVariables } from "./lib/system/runtime_variables.ts";
import { THIS_PROCESS } from "./lib/system/surroundings.ts";

setAsideRuntimeVariables();
Deno.exit(await runProgram(["install", ...Deno.args], THIS_PROCESS));
