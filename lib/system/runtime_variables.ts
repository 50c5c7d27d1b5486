// The variables that steer Deno are meant for the user's own programs. mo sets them aside under another name for as
// long as it runs, and hands them back to each program that it starts.
import { basename, join } from "./path.ts";
import { type Environment, surroundings } from "./surroundings.ts";

/** Deno acts on Node's and OpenTelemetry's variables as well as its own. The npm launcher repeats these two. */
const PREFIXES = ["DENO_", "NODE_", "OTEL_"];
const ASIDE = "MO_USER_";

/** The installed runtime's name. As `deno` it would hide the user's own once its folder is on PATH. */
export const RUNTIME_NAME = "mo-runtime";

/** The folder of the bundle, beside the installed runtime. */
export const APP_FOLDER = "mo-app";

/** What the runtime installed in `bin` is started with: no network, no `node` shim on PATH, and a cache of its own. */
export function runtimeSettings(bin: string): Environment {
  return { DENO_NO_UPDATE_CHECK: "1", DENO_DISABLE_NODE_SHIM: "1", DENO_DIR: join(bin, APP_FOLDER, "cache") };
}

/**
 * Sets them aside before the runtime starts, which is the only way for those that it reads at once. A shell's own
 * variables overwrite exported ones, so these have names that are nobody else's.
 */
export const SET_ASIDE_IN_SH = `set -f
for MO_LAUNCHER_NAME in $(export -p); do
  MO_LAUNCHER_NAME=\${MO_LAUNCHER_NAME%%=*}
  case $MO_LAUNCHER_NAME in
    *[!A-Za-z0-9_]*) ;;
    ${PREFIXES.map((prefix) => `${prefix}*`).join("|")})
      eval "[ -z \\"\\\${$MO_LAUNCHER_NAME+set}\\" ] || export ${ASIDE}$MO_LAUNCHER_NAME=\\"\\$$MO_LAUNCHER_NAME\\""
      unset "$MO_LAUNCHER_NAME" ;;
  esac
done`;

/** Sets aside those that the runtime reads later, such as `DENO_KV_PATH_PREFIX`, where no launcher has done so. */
export function setAsideRuntimeVariables(): void {
  const needed = runtimeSettings("");
  for (const [name, value] of Object.entries(Deno.env.toObject())) {
    if (name in needed || !PREFIXES.some((prefix) => name.startsWith(prefix))) continue;
    Deno.env.set(ASIDE + name, value);
    Deno.env.delete(name);
  }
}

/** An environment as the user gave it: with what was set aside, and without the installed runtime's settings. */
export function userEnvironment(env: Environment = surroundings.env.toObject()): Environment {
  const own = Object.entries(basename(Deno.execPath()).startsWith(RUNTIME_NAME) ? runtimeSettings("") : {});
  const entries = Object.entries(env)
    .filter(([name, value]) => !own.some(([ownName, ending]) => name === ownName && join(value).endsWith(ending)));
  const aside = entries.filter(([name]) => name.startsWith(ASIDE));
  return Object.fromEntries([
    ...aside.map(([name, value]) => [name.slice(ASIDE.length), value]),
    ...entries.filter((entry) => !aside.includes(entry)),
  ]);
}
