import { senderOf } from "../lib/hosts/profiles.ts";
import { findProject } from "../lib/projects/known_projects.ts";
import type { Config } from "../lib/system/config.ts";
import { CHILD_VARIABLE } from "../lib/system/home.ts";
import { asArray, asObject, asString, type JsonObject } from "../lib/system/json.ts";
import type { Scope } from "../lib/system/project.ts";
import { surroundings } from "../lib/system/surroundings.ts";
import type { HostName } from "../lib/turns/turn.ts";

/** What a host tells a hook, and how long the hook has. */
export interface HookEvent {
  name: string;
  host: HostName;
  scope: Scope;
  cwd: string;
  sessionId: string;
  /** Set in a subagent, which has its parent's `sessionId`. */
  agentId: string;
  /** Whether that subagent holds all that its parent does. */
  inheritsHistory: boolean;
  /** At the start of a conversation: `startup`, `resume`, `clear`, `compact` or `fork`. */
  source: string;
  /** Whether mo itself launched the conversation. */
  isWorker: boolean;
  transcript: string;
  prompt: string;
  finalReply: string;
  /** Before a tool call: the call. */
  tool: { name: string; input: JsonObject; id: string };
  /** At Stop: whether a hook has sent the model back in this turn already. */
  wasSentBack: boolean;
  /** Whether agents are still at work. A command in the background does not count: a server never ends. */
  hasBackgroundWork: boolean;
  /** False if the host says that nobody is watching. */
  attended: boolean;
  /** True only if it shows that someone is. It may read a file. */
  isKnownAttended: () => boolean;
  /** Whether the host would put a question about that call to someone. */
  canAsk: () => boolean;
  /** False in an app that drops a `notice`, such as Claude Desktop. It may read a file. */
  showsNotices: () => boolean;
  /** The `performance.now()` time at which to stop waiting and reading. */
  deadline: number;
  /** Explains a step when `MO_DEBUG` is set. */
  debug: (message: string) => void;
}

/** What a hook has to say. With no field set, it prints nothing. */
export interface HookReply {
  /** For the user. */
  notice?: string;
  /** For the model. */
  context?: string;
  /** What the model is sent back to do, which costs a call. */
  sendBack?: string;
  /** What is to become of the tool call. Nothing ever allows one, which would pass over the user's own permissions. */
  call?: { decision: "deny" | "ask"; reason: string };
  /** The notice answers the prompt, which then never reaches the model. */
  answered?: boolean;
  /** mo stays out of this prompt, so what is held for the user goes on waiting. */
  isAside?: boolean;
}

/** The parts that there are, each on a line of its own. */
export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

/** Whether the model has to pass notices on to the user. */
export function isRelaying(event: HookEvent, { notices }: Config): boolean {
  return notices === "auto" ? !event.showsNotices() : notices === "model";
}

export type EventSetting = Pick<HookEvent, "deadline" | "debug"> & { home: string; host: string | undefined };

function isWorkingAgent({ type, status }: JsonObject): boolean {
  return !/shell|bash|monitor/i.test(asString(type)) && !/^(?:completed|failed|killed|stopped)$/.test(asString(status));
}

/** Undefined if the payload comes from a host that mo does not know. */
export function parseEvent(
  payload: JsonObject,
  { home, host: named, ...setting }: EventSetting,
): HookEvent | undefined {
  const host = senderOf(payload, surroundings.env, named);
  if (!host) return undefined;
  const cwd = asString(payload.cwd) || surroundings.cwd();
  const here = findProject(cwd);
  // The payload's folder follows the model's `cd`, which may lead out of the project.
  const root = host.payloads.startFolder(surroundings.env);
  const started = root && root !== cwd ? findProject(root) : here;
  return {
    ...setting,
    name: asString(payload.hook_event_name),
    host: host.name,
    scope: { home, project: started.id === here.id ? here : started },
    cwd,
    sessionId: asString(payload.session_id) || asString(payload.transcript_path),
    agentId: asString(payload.agent_id),
    inheritsHistory: host.payloads.inheritsHistory(payload),
    source: asString(payload.source),
    isWorker: Boolean(surroundings.env.get(CHILD_VARIABLE)),
    transcript: asString(payload.transcript_path),
    prompt: asString(payload.prompt),
    finalReply: asString(payload.last_assistant_message),
    tool: { name: asString(payload.tool_name), input: asObject(payload.tool_input), id: asString(payload.tool_use_id) },
    wasSentBack: payload.stop_hook_active === true,
    hasBackgroundWork: asArray(payload.background_tasks).map(asObject).some(isWorkingAgent),
    attended: host.payloads.isAttended(surroundings.env),
    isKnownAttended: () => host.payloads.isKnownAttended(payload, surroundings.env),
    canAsk: () => host.abilities.asksUser(payload) && host.payloads.isKnownAttended(payload, surroundings.env),
    showsNotices: () => host.abilities.showsNotices(payload, surroundings.env),
  };
}
