import { HOOKS } from "../../hooks/events.ts";
import { BUNDLE_ENTRY } from "../system/detach.ts";
import { UserError } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { join } from "../system/path.ts";
import { runProcess } from "../system/process.ts";
import { userEnvironment } from "../system/runtime_variables.ts";

/** The text of each file by name, with every file after those that it loads. */
export type Bundle = Map<string, string>;

const EVENT_PARTS = HOOKS.map(({ file }) => ({
  name: file.slice(0, -3),
  specifier: `./${file}`,
  source: `hooks/${file}`,
}));

/**
 * The `import()`s that become files of their own: name, how the specifier ends, and source. A hook pays for each file
 * that it loads and for each byte in them, so a part holds its own copy of all that it needs. Parts share neither
 * classes nor state, so `instanceof` fails on what comes from another. A part may load those above it, or if it has
 * `loads`, only those. The bundler's own code splitting would be simpler, but its many small files are slow to load.
 */
export const PARTS: { name: string; specifier: string; source: string; loads?: string[] }[] = [
  { name: "ask", specifier: "./ask_widgets.ts", source: "lib/cli/ask_widgets.ts" },
  { name: "reader", specifier: "./lib/patterns/scan_thread.ts", source: "lib/patterns/scan_thread.ts" },
  { name: "index", specifier: "./index_file.ts", source: "lib/workflow/index/index_file.ts" },
  { name: "rules", specifier: "./in_force.ts", source: "lib/rules/in_force.ts" },
  { name: "failure", specifier: "./failure.ts", source: "hooks/failure.ts" },
  { name: "unfinished", specifier: "./unfinished_text.ts", source: "hooks/unfinished_text.ts" },
  { name: "preparation", specifier: "./run_preparation.ts", source: "hooks/run_preparation.ts" },
  { name: "offer", specifier: "./offer_text.ts", source: "hooks/offer_text.ts" },
  { name: "damage", specifier: "./damage_notice.ts", source: "hooks/damage_notice.ts" },
  { name: "observer", specifier: "/checks/observer.ts", source: "lib/checks/observer.ts" },
  { name: "call_checks", specifier: "./call_checks.ts", source: "hooks/call_checks.ts" },
  { name: "turn_checks", specifier: "./turn_checks.ts", source: "hooks/turn_checks.ts" },
  { name: "read_offer", specifier: "./read_offer.ts", source: "hooks/read_offer.ts" },
  { name: "rule_news", specifier: "./rule_news.ts", source: "hooks/rule_news.ts" },
  { name: "rule_offer", specifier: "./rule_offer.ts", source: "hooks/rule_offer.ts" },
  { name: "lesson", specifier: "./lesson.ts", source: "hooks/lesson.ts" },
  { name: "typed", specifier: "./typed.ts", source: "hooks/typed.ts" },
  { name: "announcement", specifier: "./announcement.ts", source: "hooks/announcement.ts" },
  ...EVENT_PARTS,
  {
    name: "cli",
    specifier: "./lib/cli/program.ts",
    source: "lib/cli/program.ts",
    loads: ["./ask_widgets.ts", ...EVENT_PARTS.map(({ specifier }) => specifier)],
  },
];

async function bundleOne(root: string, source: string, apart: string[]): Promise<string> {
  // Packages' browser builds need no `node:` module, each of which would be loaded at once. Commander has none.
  const platform = source.startsWith("lib/cli/") ? [] : ["--platform=browser", "--external=node:*"];
  const external = apart.map((specifier) => `--external=*${specifier.replace(/^\.+/, "")}`);
  const words = [Deno.execPath(), "bundle", source, "--quiet", "--minify", ...platform, ...external];
  const { ending, stdout, stderr } = await runProcess(words, {
    cwd: root,
    env: userEnvironment(),
    captureLimit: 64_000_000,
  });
  if (ending.kind === "exited" && ending.code === 0 && stdout) return stdout;
  throw new UserError(`Cannot bundle "${join(root, source)}": ${stderr.trim() || ending.kind}`, {
    remedy: "Building from source takes Deno 2.9 or later and, the first time, access to the npm registry.",
  });
}

/** Bundles the source under `root`. A part is named after its content, so two versions can lie side by side. */
export async function buildBundle(root: string): Promise<Bundle> {
  const specifiers = PARTS.map(({ specifier }) => specifier);
  // The first run may have to fetch the bundler, which the others must not race for.
  const entry = await bundleOne(root, "main.ts", specifiers);
  const texts = await Promise.all(
    PARTS.map(({ source, loads }, i) => bundleOne(root, source, loads ?? specifiers.slice(0, i))),
  );
  const files = new Map<string, string>();
  const link = (text: string): string =>
    text.replace(/(\bimport\(|\bfrom ?|\bimport ?)"(\.\.?\/[^"]*\.ts)"/g, (_, keyword: string, specifier: string) => {
      const file = keyword === "import(" && [...files].find(([known]) => specifier.endsWith(known))?.[1];
      // Before it starts, Deno reads every file that an `import()` plainly names.
      if (file) return `import("./${file}".toString()`;
      throw new Error(`Cannot link "${specifier}": a part is loaded only by import(), spelt as in PARTS`);
    });
  const bundle: Bundle = new Map();
  const add = (name: string, extension: string, text: string): string => {
    const file = `${name}-${shortHash(text).slice(0, 10)}.${extension}`;
    bundle.set(file, text);
    return file;
  };
  // A language's file stays a file, which every part reads only when a text needs it.
  const linkLanguages = (text: string): string =>
    text.replace(/"\.\/languages\/(\w+)\.txt"/g, (_, name: string) => {
      return `"./${add(name, "txt", Deno.readTextFileSync(join(root, "lib", "text", "languages", `${name}.txt`)))}"`;
    });
  for (const [i, { name, specifier }] of PARTS.entries()) {
    files.set(specifier, add(name, "js", linkLanguages(link(texts[i] ?? ""))));
  }
  return bundle.set(BUNDLE_ENTRY, link(entry));
}

/** The bundle in a folder, without the parts that only earlier versions load. */
export function readBundle(folder: string, name = BUNDLE_ENTRY, bundle: Bundle = new Map()): Bundle {
  const text = Deno.readTextFileSync(join(folder, name));
  for (const [, part = ""] of text.matchAll(/"\.\/(\w+-[0-9a-f]{10}\.(?:js|txt))"/g)) {
    if (!bundle.has(part)) readBundle(folder, part, bundle);
  }
  return bundle.set(name, text);
}
