import { codexHome, userHome } from "../../system/home.ts";
import { asString } from "../../system/json.ts";
import { readTextAt } from "../../system/lines.ts";
import { join } from "../../system/path.ts";
import { byteLength } from "../../text/bytes.ts";
import type { HostProfile } from "../host.ts";
import { MODEL_ALIASES } from "../launch/models.ts";

/** The app that began a conversation, from the head of its rollout. */
function originatorIn(rollout: string): string | undefined {
  try {
    return /"originator": ?"([^"]+)"/.exec(readTextAt(rollout, 0, 4096))?.[1];
  } catch {
    // An ephemeral conversation has no rollout, and a new one may have none yet.
    return undefined;
  }
}

export const CODEX_PROFILE: HostProfile = {
  name: "codex",
  title: "Codex",
  loginCommand: "codex login",
  skillPrefix: "$",
  folders: {
    home: codexHome,
    transcripts: () => [join(codexHome(), "sessions"), join(codexHome(), "archived_sessions")],
    userSkills: () => [join(userHome(), ".agents"), codexHome()],
    projectSkills: [".agents", ".codex"],
    projectInstructions: "AGENTS.md",
    projectSettings: [".codex"],
  },
  payloads: {
    isOwn: (payload) => "turn_id" in payload,
    startFolder: () => undefined,
    inheritsHistory: () => false,
    isAttended: () => true,
    isKnownAttended: ({ transcript_path: rollout }) =>
      !/^codex[-_](?:exec|sdk)/.test(originatorIn(asString(rollout)) ?? "codex_exec"),
  },
  abilities: {
    reportsCost: false,
    reportsDenials: false,
    dispatchesBrain: false,
    // It runs a call that a hook wants to ask about.
    asksUser: () => false,
    logsLate: false,
    scriptsCalls: true,
    approvesHooks: true,
    confinesCommands: true,
    // Only the terminal is known to, not `Codex Desktop` or `codex_vscode`. The rollout is asked first, because a hook
    // has the environment of whatever started the daemon that its conversation runs in.
    showsNotices({ transcript_path: rollout }, env) {
      const app = originatorIn(asString(rollout)) ?? env.get("CODEX_INTERNAL_ORIGINATOR_OVERRIDE");
      return !app || /^codex[-_](?:tui|cli|exec|sdk)/.test(app);
    },
  },
  delegation: { call: "Call spawn_agent with agent_type", general: "worker", explorer: "explorer" },
  compactionMark: '"type":"compacted"',
  sizeOfContext: byteLength,
  callerIn(env) {
    const session = env.CODEX_SESSION_ID || env.CODEX_THREAD_ID;
    return session ? { session } : undefined;
  },
  modelName: (model, config) => MODEL_ALIASES.includes(model) ? config.codex_models[model] : model,
};
