// What a rule's check can say. `lib/checks` judges tool calls against it.
import { isObject } from "../system/json.ts";
import { oneLine } from "../text/printable.ts";
import { closestName, suggest } from "../text/spelling.ts";
import { ENGLISH_STOP_WORDS } from "../text/stop_words.ts";
import { isChecking } from "../turns/action_kinds.ts";
import { mcpAction } from "../turns/call_reading.ts";
import { isKnown } from "../turns/shell/launchers.ts";
import { programName } from "../turns/shell/programs.ts";
import { isSubject, isVerb } from "../turns/verbs.ts";

const FORMS = ["never", "before", "after"] as const;
const LIMITS = ["with", "without", "branch", "path"] as const;
const KEYS: string[] = [...FORMS, "needs", ...LIMITS];

/** Of each list any one item counts, but all of `needs` are needed. An empty list sets no limit. */
export interface Check extends Record<typeof LIMITS[number] | "subjects" | "needs", string[]> {
  form: typeof FORMS[number];
}

export const EXAMPLES: Record<Check["form"], string> = {
  never: "{never: git push, branch: main}",
  before: "{before: git commit, needs: test}",
  after: '{after: Edit, path: "src/**", needs: lint}',
};

const MAX_ITEMS = 20;
const MAX_LENGTH = 200;

const CHECK_ACTIONS = ["test", "lint", "format", "typecheck", "build"];

/** What people and hosts also call an action. */
const OTHER_NAMES = new Map([
  ...["edit", "write", "multiedit", "apply_patch"].map((name): [string, string] => [name, "Edit"]),
  ...["commit", "push", "merge"].map((verb): [string, string] => [verb, `git ${verb}`]),
  ["delete", "Delete"],
  ["tests", "test"],
  ...CHECK_ACTIONS.map((name): [string, string] => [name, name]),
]);

const GIT_VERBS = "commit push pull merge rebase reset checkout switch stash restore".split(" ");

const isFileAction = (name: string): boolean => name === "Edit" || name === "Delete";

/** The host's own tools for these are not hooked, so they can be seen only once they have run. */
const isUnhooked = (name: string): boolean =>
  /^(?:Read|Search|Web|Explore|Agent|(?:Agent|Skill)\([\w:. -]+\))$/.test(name);

function isAction(name: string): boolean {
  return isFileAction(name) || isUnhooked(name) || isChecking(name) ||
    /^(?:release|deploy|install|upgrade|run [\w.:-]+|[\w-]+\.(?:[\w-]+|\*))$/.test(name);
}

/** The program that a subject names, if mo has never heard of it. */
export function unknownProgram(subject: string): string | undefined {
  const [word = ""] = subject.split(" ");
  return isAction(subject) || isKnown(programName(word)) ? undefined : word;
}

/** The check that a name is only a slip away from, or another form of. An agent may well be called `tester`. */
function actionMeantBy(name: string): string | undefined {
  const word = name.replace(/^\w+ (?=tests$)|ing$/, "");
  return closestName(word, CHECK_ACTIONS.filter(({ length }) => word.length <= length + 1));
}

/** Why these words can be neither an action nor the start of a command. A skill or an agent may have any one name. */
function nameFault(name: string, isNeed: boolean): string | undefined {
  if (isNeed && isFileAction(name)) return `"${name}" cannot be what is needed`;
  if (!isNeed && /^(?:Bash|PowerShell)$/.test(name)) return `"${name}" is a tool, and not what it runs`;
  const near = isNeed && unknownProgram(name) && actionMeantBy(name);
  if (near) {
    return `"${name}" is no action, but "${near}" is. A skill or an agent is written Skill(NAME) or Agent(NAME)`;
  }
  if (isAction(name) || (isNeed && /^[/$]?[\p{L}\d][\p{L}\d_:.-]*$/u.test(name))) return undefined;
  const [program = "", ...rest] = name.split(" ");
  if (/[^\w ./\\:@=+-]/.test(name) || program.startsWith("-")) {
    return `"${name}" is no action or command: a check takes plain words, and no pattern`;
  }
  const smallWords = ENGLISH_STOP_WORDS.split(" ");
  const isSmall = (word: string): boolean => smallWords.includes(word) && !isVerb(word) && !isKnown(word);
  const isWord = unknownProgram(name) && (/^[A-Z][a-z]+$/.test(program) || isVerb(program) || isSmall(program));
  if (isWord || rest.slice(0, -1).some(isSmall)) return `"${name}" names no action or program`;
  const [verb = "", target = ""] = rest;
  if (program === "git" && verb === "push" && /^(?:main|master)$/.test(target)) return 'a branch goes under "branch"';
  const meant = program === "git" && verb.length > 3 && !isVerb(verb) && !isSubject(verb) &&
    closestName(verb, GIT_VERBS);
  return meant && meant !== verb ? `git has no "${verb}", but it has "${meant}"` : undefined;
}

function faultIn(check: Check): string | undefined {
  const { form, subjects, needs, path } = check;
  if ((form === "never") !== (needs.length === 0)) {
    return form === "never" ? '"never" takes no "needs"' : `"${form}" takes "needs", which says what has to run`;
  }
  const unseen = form !== "after" && subjects.find(isUnhooked);
  if (unseen) return `only commands, edits and MCP calls can be stopped, and not "${unseen}"`;
  if (path.length > 0 && !subjects.every(isFileAction)) return '"path" goes only with Edit or Delete';
  if (check.with.length + check.without.length > 0 && subjects.some(isFileAction)) {
    return '"with" and "without" look at a command, and not at what is written to a file';
  }
  const pattern = [...check.branch, ...path].find((glob) => /^\^|\||\$$/.test(glob)) ??
    [...check.with, ...check.without].find((text) => /^-\S+\|/.test(text));
  if (pattern) return `"${pattern}" is a regular expression, and a check takes a text or a list such as [a, b]`;
  const remote = check.branch.find((name) => name.startsWith("origin/"));
  if (remote) return `"${remote}" has the remote in it, and "branch" takes the branch alone`;
  const outside = path.find((glob) => /^(?:[!~]|\.\.|[A-Za-z]:)/.test(glob));
  if (outside) return `"${outside}" is no glob from the project's root`;
  return [...subjects.map((name) => nameFault(name, false)), ...needs.map((name) => nameFault(name, true))].find(
    Boolean,
  );
}

/** The check that a file or a flag has written, or what is wrong with it, in sentences that end with an example. */
export function readCheck(written: unknown): Check | string {
  const given = isObject(written) ? written : {};
  const [form, another] = FORMS.filter((key) => key in given);
  const refusal = (fault: string): string => `${oneLine(fault, 200)}. For example: ${EXAMPLES[form ?? "never"]}`;
  const stray = Object.keys(given).find((key) => !KEYS.includes(key));
  if (stray && given[stray] === null) return refusal(`"${stray}" stands alone. A list goes in brackets, as in [a, b]`);
  if (stray) {
    return refusal(`it has no key "${stray}". ${suggest(stray, KEYS, `It has ${KEYS.join(", ")}`)}`).replace("?.", "?");
  }
  if (!form || another) return refusal('it takes exactly one of "never", "before" and "after"');
  const isText = (item: unknown): boolean =>
    typeof item === "string" && item.trim() !== "" && item.length <= MAX_LENGTH;
  const unfit = Object.keys(given).find((key) => {
    const items = [given[key]].flat();
    return items.length === 0 || items.length > MAX_ITEMS || !items.every(isText);
  });
  if (unfit) return refusal(`"${unfit}" takes a short text, or a list of them. A number goes in quotes`);

  const list = (key: string): string[] =>
    [given[key] ?? []].flat().map((item) => `${item}`.trim().replace(/\s+/g, " "));
  const names = (key: string): string[] =>
    list(key).map((name) => OTHER_NAMES.get(name.toLowerCase()) ?? mcpAction(name));
  const check = {
    form,
    subjects: names(form),
    needs: names("needs"),
    with: list("with"),
    without: list("without"),
    branch: list("branch"),
    path: list("path").map((glob) => glob.replaceAll("\\", "/").replace(/^\.?\//, "")),
  };
  const fault = faultIn(check);
  return fault ? refusal(fault) : check;
}
