const { runProgram } = await import("./lib/cli/program.ts");
Deno.exit(await runProgram(Deno.args));
