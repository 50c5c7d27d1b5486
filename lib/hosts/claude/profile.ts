import { claudeHome } from "../../system/home.ts";
import { join } from "../../system/path.ts";
import type { HostProfile } from "../host.ts";

export const CLAUDE_PROFILE: HostProfile = {
  name: "claude",
  title: "Claude Code",
  loginCommand: "claude auth login",
  skillPrefix: "/",
  folders: {
    home: claudeHome,
    transcripts: () => [join(claudeHome(), "projects")],
    userSkills: () => [claudeHome()],
    projectSkills: [".claude"],
    projectInstructions: "CLAUDE.md",
    projectSettings: [".claude", ".mcp.json", "CLAUDE.md", "CLAUDE.local.md"],
  },
  payloads: {
    // Another host that was started from Claude Code inherits the variable, but has an id of its own.
    isOwn: ({ session_id: session }, env) => Boolean(session) && session === env.get("CLAUDE_CODE_SESSION_ID"),
    startFolder: (env) => env.get("CLAUDE_PROJECT_DIR") || undefined,
    inheritsHistory: ({ agent_type: type }) => type === "fork",
    isAttended: (env) => env.get("CLAUDE_CODE_SESSION_ATTENDED") !== "0",
    isKnownAttended(_, env) {
      const said = env.get("CLAUDE_CODE_SESSION_ATTENDED");
      return said ? said === "1" : env.get("CLAUDE_CODE_ENTRYPOINT") === "cli";
    },
  },
  abilities: {
    reportsCost: true,
    reportsDenials: true,
    dispatchesBrain: true,
    asksUser: ({ permission_mode: mode }) => mode !== "dontAsk",
    logsLate: true,
    scriptsCalls: false,
    approvesHooks: false,
    confinesCommands: false,
    // Only the terminal is known to. `claude-desktop` and `claude-vscode` do not (anthropics/claude-code#66555).
    showsNotices: (_, env) => /^(?:cli|sdk-.*)$/.test(env.get("CLAUDE_CODE_ENTRYPOINT") || "cli"),
  },
  delegation: { call: "Call the Agent tool with subagent_type", general: "general-purpose", explorer: "Explore" },
  compactionMark: '"subtype":"compact_boundary"',
  sizeOfContext: ({ length }) => length,
  callerIn: ({ CLAUDE_CODE_SESSION_ID: session, CLAUDECODE: inside }) =>
    session || inside ? { session: session || undefined } : undefined,
  modelName: (model) => model,
};
