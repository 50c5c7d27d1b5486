// The words that tools are driven with. They tell a subcommand from a value, and a question from a change.

function set(words: string): Set<string> {
  return new Set(words.split(" "));
}

const READING = set(
  "view list ls show status get search read fetch describe checks diff log logs watch capture whoami info version " +
    "help ps inspect count find query explain where which why outdated tree top history display stats doc docs " +
    "snapshot screenshot wait plan preview check validate verify audit doctor print metadata images current compare",
);

const CHANGING = set(
  "add append apply approve archive assign attach backup bootstrap build bump cancel clean clear click clone close " +
    "comment commit compile configure connect convert copy create debug delete deploy destroy disable downgrade " +
    "download down drop dump edit enable eval exec export fill fix flush flushall flushdb fmt format gen generate " +
    "implement import index init insert install invoke kill link lint load lock login logout mark merge migrate " +
    "move navigate new open pack paste patch pin post promote prune publish pull purge push put rebase refresh " +
    "register release reload remove rename render reply rerun reset resolve restart restore resume revert review " +
    "rm rollback run save scale scan seed select send serve set setup ship sign split start stop submit switch sync " +
    "tag test tidy type typecheck uninstall unlink unpublish up update upgrade upload use write",
);

/** What a tool's subcommands are grouped by, as in `session list`. */
const SUBJECTS = set(
  "app auth branch cache checkpoint cluster collection comments config container database db dep deps dev env hooks " +
    "image issue job key label migration mod network package plugin pr project remote repo schema secret secrets " +
    "server service session skills stack state target task tool toolchain user volume workflow workspace worktree",
);

export function isReadingVerb(word: string): boolean {
  return READING.has(word);
}

export function isVerb(word: string): boolean {
  return READING.has(word) || CHANGING.has(word);
}

export function isSubject(word: string): boolean {
  return SUBJECTS.has(word);
}

/** The words of a name such as `github_fetch_pr`, `docs:build` or `testDebugUnitTest`, in lower case. */
export function nameParts(name: string): string[] {
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().split(/[ :_.-]+/).filter(Boolean);
}
