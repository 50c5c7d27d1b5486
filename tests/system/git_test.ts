// Each configuration is read by real git and by mo, and both must name the same repository.
import assert from "node:assert/strict";
import { join } from "node:path";
import { normaliseOrigin } from "../../lib/system/git/origin.ts";
import { git, hasGit } from "../support/git.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const SHOP = "https://github.com/acme/shop.git";
const remote = (url) => `[remote "origin"]\n\turl = ${url}\n`;

const CONFIGS = {
  plain: remote(SHOP),
  port443: remote("ssh://git@ssh.github.com:443/acme/shop.git"),
  semicolon: remote(`${SHOP} ; the old one was elsewhere`),
  hash: remote(`${SHOP}\t# "a comment"`),
  quoted: remote(`"https://github.com/"acme"/shop.git" ; note`),
  continued: remote("https://github.com/\\\r\nacme/shop.git"),
  oneLine: `[REMOTE "origin"] URL=${SHOP}\n`,
  dotted: `[remote.Origin]\nurl = ${SHOP}\n`,
  decoys: `# ${remote("x").replace("\n", "\n;")}[remote "Origin"]\nurl = y\n[remote "origin"]\npushurl = z\nprune\n${
    remote(SHOP)
  }url = second\n`,
  inValue: `[alias]\nx = "!echo \\"a\\" \\\n[remote \\"origin\\"] url = x"\n${remote(SHOP)}`,
  local: `[url "git@github.com:"]\ninsteadOf = g:\ninsteadOf = hub:\n${remote("hub:acme/shop")}`,
  global: remote("gh:acme/shop"),
  longest: remote("gh:a/shop"),
  xdg: remote("xdg:shop"),
  include: "[include]\npath = ../../parts/outer\npath = missing\n",
  home: `[include]\npath = "~/parts/with space"\n`,
  byFolder: remote("folder:shop"),
  byCase: remote("case:shop"),
  byRemote: remote("byremote:acme/shop"),
  byBranch: `[includeIf "onbranch:other"]\npath = ~/parts/wrong\n[includeIf "onbranch:ma*"]\npath = ~/parts/outer\n`,
};

async function originsIn(box, folders) {
  const script = box.write(
    "origins.ts",
    `import { findProject } from ${JSON.stringify(new URL("lib/projects/known_projects.ts", `file://${ROOT}`).href)};
    console.log(JSON.stringify(Deno.args.map((folder) => findProject(folder).identity)));`,
  );
  const { stdout, stderr } = await box.run([Deno.execPath(), "run", "-A", "--no-config", script, ...folders]);
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

Deno.test("an origin is read as git reads it", { ignore: !hasGit }, async () => {
  using box = new Sandbox();
  const rewrite = (base, start) => `[url "${base}"]\n\tinsteadOf = ${start}\n`;
  const files = {
    ".gitconfig": rewrite("https://github.com/", "gh:") + rewrite("https://github.com/acme/", "gh:a/") +
      `[includeIf "gitdir:~/elsewhere/"]\npath = parts/wrong\n[includeIf "gitdir:~/by[A-F]older/"]\npath = parts/a\n` +
      `[includeIf "gitdir/i:BYCASE/.git"]\npath = parts/b\n`,
    ".config/git/config": rewrite("https://github.com/acme/", "xdg:"),
    "parts/outer": "[include]\npath = with space\n",
    "parts/with space": remote(SHOP),
    "parts/wrong": remote("https://example.com/wrong"),
    "parts/a": rewrite("https://github.com/acme/", "folder:"),
    "parts/b": rewrite("https://github.com/acme/", "case:"),
    "parts/c": rewrite("https://github.com/", "byremote:"),
  };
  for (const [name, text] of Object.entries(files)) box.write(join(box.home, name), text);
  const extra = { byRemote: `[includeIf "hasconfig:remote.*.url:byremote:*/**"]\npath = ~/parts/c\n` };
  const folders = Object.keys(CONFIGS).map((name) => join(box.home, name));
  for (const [name, text] of Object.entries(CONFIGS)) {
    await git(box, box.home, "init", "-b", "main", name);
    Deno.writeTextFileSync(join(box.home, name, ".git", "config"), text + (extra[name] ?? ""), { append: true });
    const url = await git(box, join(box.home, name), "remote", "get-url", "origin");
    assert.equal(normaliseOrigin(url), "github.com/acme/shop", name);
  }
  assert.deepEqual(await originsIn(box, folders), folders.map(() => "github.com/acme/shop"));
});

Deno.test("an alias in ssh's config stands for its host, and an include that includes itself ends", async () => {
  using box = new Sandbox();
  box.write(
    join(box.home, ".ssh", "config"),
    "Host tunnel\n HostName 127.0.0.1\nHost other hub-* !hub-x\n  User git\n  HostName=ssh.github.com # work\n",
  );
  const loop = "[include]\npath = config\npath = config\npath = .\n";
  const urls = ["git@hub-work:acme/shop.git", "ssh://git@hub-work:443/acme/shop", "hub-x:a/b", "git@tunnel:a/b"];
  const folders = urls.map((url, i) => join(box.write(`${i}/.git/config`, remote(url) + loop), "..", ".."));
  assert.deepEqual(await originsIn(box, folders), [
    "github.com/acme/shop",
    "github.com/acme/shop",
    "hub-x/a/b",
    "tunnel/a/b",
  ]);
});

Deno.test("every spelling of an origin is one identity, without credentials", () => {
  const spellings = {
    "example.com/a/b": ["https://me:pw@Example.com/a/b.git", "git@example.com:a/b", "ssh://example.com:22/a/b.git/"],
    "gitlab.com/a/b": ["ssh://git@altssh.gitlab.com:443/a/b.git", "https://www.gitlab.com/a/b"],
    "dev.azure.com/o/p/r": ["git@ssh.dev.azure.com:v3/o/p/r", "https://o@dev.azure.com/o/p/_git/r"],
    "ssh.dev/a/b": ["https://ssh.dev/a/b"],
    "/srv/b": ["file:///srv/b.git", "/srv/b/.git", "/srv/b/"],
  };
  for (const [origin, urls] of Object.entries(spellings)) {
    for (const url of urls) assert.equal(normaliseOrigin(url), origin);
  }
});
