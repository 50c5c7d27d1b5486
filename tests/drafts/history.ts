// A made-up month in a bookshop's repository. Each list is a conversation, and each turn is labelled with its routine.
import { agent, bash, edit, read } from "../support/conversation.ts";
import { failing } from "./support.ts";

const run = (...lines: string[]) => lines.map(bash);
const look = (file: string) => [bash(`rg -n TODO ${file}`), read(file), bash("git status"), bash("git diff")];
const change = (file: string) => [...look(file), edit(file), bash("uv run pytest -q")];

const pr = (branch: string, flags = "") =>
  run("git status", "git diff", "just lint", `git commit -am "${branch}"`, `git push -u origin ${branch}`)
    .concat(bash(`gh pr create${flags} --base develop --title "${branch}" --body "Why"`));
const feedback = (n: number, file: string) => [
  bash(`gh pr view ${n} --comments`),
  ...change(file),
  ...run("just lint", `git commit -am "Review ${n}"`, "git push"),
];
const strings = (language: string) => [
  failing("pybabel extract .", "Exit code 127\nbash: pybabel: command not found"),
  bash("uv run pybabel extract ."),
  edit(`locale/${language}.po`),
  bash("just compile-messages"),
];
const release = (version: string) => [
  edit("pyproject.toml"),
  agent("code-reviewer"),
  ...run(`git commit -am "${version}"`, `git tag v${version}`, `gh release create v${version} --generate-notes`),
];
const TEMPLATE = "Keep book titles untranslated. Use the formal form of address.";

export const HISTORY = [
  [["fix the rounding error in the basket total", change("basket.py"), "fix"], [
    "open a PR",
    pr("rounding", " --draft"),
    "pr",
  ]],
  [["address the PR feedback", feedback(31, "basket.py"), "feedback"]],
  [[`Refresh the German translations. ${TEMPLATE}`, strings("de"), "strings"]],
  [
    ["the importer skips rows with no ISBN", change("importer.py")],
    ["make the importer log skipped rows", [edit("importer.py"), bash("just lint")]],
    ["the importer rows need a progress bar", [read("importer.py"), edit("importer.py")]],
    ["ok open a pr for it", pr("importer", " --draft"), "pr"],
    ["never open draft PRs", []],
  ],
  [["fix the error on the wishlist page", change("wishlist.py"), "fix"]],
  [["cut a release", release("1.4.0"), "release"]],
  [["add a new filter to the catalogue", change("catalogue.py")], ["please open a PR", pr("filter"), "pr"]],
  [["address PR feedback please", feedback(34, "catalogue.py"), "feedback"]],
  [[`Refresh the French translations. ${TEMPLATE} The footer is new.`, strings("fr"), "strings"]],
  [["add a new field to the invoice", change("invoice.py")]],
  [["rename the PR template's first heading", [
    edit("template.md"),
    ...run("just lint", "git commit -am x", "git push"),
  ]]],
  [["fix the encoding error in receipts", change("receipt.py"), "fix"], ["open the PR", pr("receipts"), "pr"]],
  [["cut the 1.5 release", release("1.5.0"), "release"]],
  [["add a new page for gift cards", change("gifts.py")]],
  [["address the feedback on the PR", feedback(39, "receipt.py"), "feedback"]],
  [["explain how the release notes are made", [...look("notes.py"), bash("gh release view")]]],
  [[`Refresh the Polish translations. ${TEMPLATE}`, strings("pl"), "strings"]],
  [["cut a patch release now", release("1.5.1"), "release"]],
];

/** Later requests, each with the routine that it asks for, if any. */
export const LATER = [
  ["open a PR for this", "pr"],
  ["can you address the PR feedback?", "feedback"],
  ["refresh the Italian translations", "strings"],
  ["cut a release", "release"],
  ["close the PR", null],
  ["is the PR open yet?", null],
  ["who wrote the German translations?", null],
  ["the release broke the basket", null],
  ["fix the error in the footer", "fix"],
  ["add a new page for authors", null],
];
