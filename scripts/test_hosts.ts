// Fetches the real clients and runs the tests that need them, cut off from every network but loopback.
// Arguments go to `deno test`: deno task test:hosts [FILE...] [--filter TEXT]
import { fetchClients } from "../tests/real_hosts/support/clients.ts";

const FOLDER = "tests/real_hosts";

/** The words that put a command in a network of its own, or none if this system cannot make one. */
async function isolation(): Promise<string[]> {
  if (Deno.build.os !== "linux") return [];
  const loopbackOnly = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
  for (const flags of [["--net"], ["--net", "--map-root-user"]]) {
    const trial = new Deno.Command("sh", { args: ["-c", '"$@"', "sh", "unshare", ...flags, ...loopbackOnly, "true"] });
    if ((await trial.output()).success) return ["unshare", ...flags, ...loopbackOnly];
  }
  return [];
}

await fetchClients();
const prefix = await isolation();
if (prefix.length === 0) {
  console.warn(
    "Cannot make a private network (that takes Linux, `unshare` and `ip`), so the clients run on this machine's own. " +
      "They still get a throwaway home, a dummy key and a scripted model on loopback.",
  );
}
const named = Deno.args.some((word) => word.replaceAll("\\", "/").includes(FOLDER));
const test = [Deno.execPath(), "test", "-A", "--no-check", ...named ? [] : [FOLDER], ...Deno.args];
const [program = "", ...args] = [...prefix, ...test];
Deno.exit((await new Deno.Command(program, { args }).spawn().status).code);
