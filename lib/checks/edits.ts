// The files that an act writes or removes, and whether that outdates a check.
import { programName } from "../turns/shell/programs.ts";
import { type Act, folderOf, gitCommand, hasRun, ownWords, pathFrom, valueOf, type Workspace } from "./act.ts";

const PROSE =
  /\.(?:mdx?|markdown|rst|adoc|log|gitignore)$|(?:^|\/)(?:(?!requirements|constraints|CMakeLists)[^/]*\.txt|CHANGELOG|CHANGES|NEWS|README|LICEN[CS]E|NOTICE|AUTHORS)$/i;

const COPIES = /^(?:cp|ln|copy|copy-item)$/;
const MOVES = /^(?:mv|move|move-item)$/;

/** A cmdlet names its files first, or after a parameter. */
function cmdletTargets(program: string, args: string[]): string[] {
  const isSwitch = (arg: string): boolean => !/^-(?!force|recurse|append|nonewline)/i.test(arg);
  const unnamed = args.filter((arg, at) => !arg.startsWith("-") && isSwitch(args[at - 1] ?? ""));
  const path = valueOf(/^-(?:literal|file)?path$/i, args) ?? unnamed.shift() ?? "";
  const destination = valueOf(/^-destination$/i, args) ?? unnamed[0] ?? "";
  return COPIES.test(program) ? [destination] : MOVES.test(program) ? [path, destination] : path.split(",");
}

function commandTargets([word = "", ...args]: string[]): string[] {
  const program = programName(word);
  if (/^[a-z]+-[a-z]+$/.test(program)) return cmdletTargets(program, args);
  const isScripted = program === "sed" || program === "perl";
  const isValue = (at: number): boolean => isScripted && /^(?:-[a-zA-Z]*[ef]|--expression)$/.test(args[at - 1] ?? "");
  const operands = args.filter((arg, at) => arg !== "" && !arg.startsWith("-") && !isValue(at));
  if (isScripted) return args.some((_, at) => isValue(at)) ? operands : operands.slice(1);
  const removesEmpty = program === "rmdir" && !args.some((arg) => /^(?:-r|\/s$)/i.test(arg));
  if (removesEmpty || /^ch(?:mod|own)$/.test(program)) return [];
  if (!COPIES.test(program) && !MOVES.test(program)) return operands;
  const into = valueOf(/^-t$/, args);
  const destination = into ?? operands.at(-1) ?? "";
  const sources = operands.filter((operand) => operand !== destination);
  const isFolder = into || sources.length > 1 || /(?:\/|^\.)$/.test(destination);
  const made = isFolder ? sources.map((source) => `${destination}/${source.replace(/^.*[\\/]/, "")}`) : [destination];
  return COPIES.test(program) ? made : [...sources, ...made];
}

function targetsOf(act: Act): string[] {
  if (!act.layers) return act.file ? [act.file] : [];
  const git = gitCommand(act);
  if (git) return git.args.includes("--cached") ? [] : commandTargets([git.verb, ...git.args]);
  // A command that only prints is an edit by its redirection alone.
  return act.output && act.file === act.output ? [] : commandTargets(ownWords(act));
}

function isFileChange(act: Act): boolean {
  return /^(?:Edit|Delete|git mv|git rm)$/.test(act.action);
}

/** The absolute paths that it changes, as far as they are plain. */
export function changedFiles(act: Act): string[] {
  const named = isFileChange(act) && !act.isRemote ? targetsOf(act) : [];
  return [...named, act.output ?? ""].filter((path) => path !== "" && !/^.+[$`]/.test(path))
    .map((path) => pathFrom(folderOf(act), path));
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** The files that it changes as work on them. To save a command's output is none, nor to clear a folder or a glob. */
export function editedFiles(act: Act): string[] {
  if (!isFileChange(act) || (act.minor && act.input === undefined && ownWords(act)[0] === "tee")) return [];
  return changedFiles(act).filter((file) => act.action !== "Delete" || /(?:^|\/)[^/*]+\.\w+$/.test(file));
}

/** Whether it changed more than prose in that worktree. */
export function outdatesChecks(act: Act, root: string | undefined, workspace: Workspace): boolean {
  return hasRun(act) && editedFiles(act).some((file) => {
    const place = isProse(file) ? undefined : workspace.placeOf(file);
    return place && place.root === (root ?? place.root) && !place.path.startsWith(".git/");
  });
}
