// Builds the release binaries and their checksums: deno task compile [--out FOLDER] [SYSTEM...]
import { parseArgs } from "node:util";
import { readBundle } from "../lib/install/bundle.ts";
import { BUNDLE_ENTRY, LEAN_HEAP } from "../lib/system/detach.ts";
import { join, resolve } from "../lib/system/path.ts";
import { ROOT, writeBundle } from "./bundle.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
};

async function compile(bundleFolder: string, target: string, output: string): Promise<void> {
  const flags = ["-A", "--no-check", "--no-config", "--no-lock", "--no-npm", "--unstable-kv", ...LEAN_HEAP];
  const parts = [...readBundle(bundleFolder).keys()].filter((name) => name !== BUNDLE_ENTRY);
  const args = [
    "compile",
    ...flags,
    // The binary would keep compiled code in the shared temporary folder, where another user could plant some.
    "--no-code-cache",
    ...parts.flatMap((name) => ["--include", name]),
    "--target",
    target,
    "--output",
    output,
    BUNDLE_ENTRY,
  ];
  const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: bundleFolder }).spawn().status;
  if (!success) throw new Error(`Cannot compile for ${target}`);
}

async function sha256(path: string): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await Deno.readFile(path)));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

const { values, positionals } = parseArgs({ options: { out: { type: "string" } }, allowPositionals: true });
const unknown = positionals.find((system) => !Object.hasOwn(TARGETS, system));
if (unknown) {
  console.error(`Cannot compile for "${unknown}". The systems are ${Object.keys(TARGETS).join(", ")}.`);
  Deno.exit(2);
}

const out = resolve(values.out ?? join(ROOT, "dist", "release"));
// Away from the clone, whose package.json and node_modules would be embedded too.
const bundleFolder = Deno.makeTempDirSync({ prefix: "mo-compile-" });
try {
  await writeBundle(bundleFolder);
  Deno.mkdirSync(out, { recursive: true });
  let sums = "";
  for (const [system, target] of Object.entries(TARGETS)) {
    if (positionals.length > 0 && !positionals.includes(system)) continue;
    const name = `mo-${system}${system.startsWith("windows") ? ".exe" : ""}`;
    await compile(bundleFolder, target, join(out, name));
    sums += `${await sha256(join(out, name))}  ${name}\n`;
  }
  Deno.writeTextFileSync(join(out, "SHA256SUMS"), sums);
} finally {
  Deno.removeSync(bundleFolder, { recursive: true });
}
