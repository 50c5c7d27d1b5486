/** What `mo --help` prints: the everyday commands, on one screen. */
export const FIRST_HELP = `mo brings your rules and workflows back in Claude Code and Codex.

Start:
  mo install            Add mo to Claude Code; with --target=both, to Codex too
  mo review             Find rules and workflows in this project's history
  mo                    See how things stand, and what to do next

Rules hold in every conversation:
  mo remember TEXT      Save a rule
  mo rules              List them; share, enforce or remove one

Workflows come back when you ask for their task:
  mo list               List them
  mo show NAME          Show one
  mo edit NAME          Change one
  mo run NAME TASK      Run one from here

More:
  mo stats              See what your rules and workflows have done
  mo report             See the same as a web page
  mo brain run GOAL     Have one model plan, and others do the work
  mo demo               Watch mo at work on sample conversations
  mo doctor             Check that everything works
  mo uninstall          Remove mo, and keep your rules and workflows

In a conversation, type mo yes, mo no, mo remember TEXT or mo rules as a prompt.

mo help --all lists every command. mo COMMAND --help explains one.
`;
