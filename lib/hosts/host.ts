// All that mo knows about a host. Each has one record, from its own folder; nothing else asks which host it has.
import type { JsonObject } from "../system/json.ts";
import type { Environment, Variables } from "../system/surroundings.ts";
import type { Place } from "../turns/shell/actions.ts";
import type { ToolCall } from "../turns/tool_call.ts";
import type { HostName, Turn } from "../turns/turn.ts";
import type { Conversation, Position } from "./conversation.ts";
import type { HostSettings } from "./hook_settings.ts";
import type { Job, LaunchResult, ModelConfig, Usage } from "./launch.ts";

/** The part of the record that is light enough for the prompt hook. */
export interface HostProfile {
  /** Also the name of its program. */
  name: HostName;
  title: string;
  loginCommand: string;
  /** What a person types before the name of a skill. */
  skillPrefix: string;
  folders: Folders;
  payloads: Payloads;
  abilities: Abilities;
  /** How its model starts a subagent: the words for the call, and the built-in types that work and that only read. */
  delegation: { call: string; general: string; explorer: string };
  /** What stands in its transcripts where a conversation was compacted. */
  compactionMark: string;
  /** The size of a hook's text for the model, in the units of which the host passes on 10,000. */
  sizeOfContext(text: string): number;
  /** The conversation, if this is the environment of a command that the host's model runs. */
  callerIn(env: Environment): { session: string | undefined } | undefined;
  /** The host's own name for a model. Undefined leaves the choice to the host. */
  modelName(model: string, config: ModelConfig): string | undefined;
}

export interface Folders {
  /** Its settings. */
  home(): string;
  transcripts(): string[];
  /** Those that hold a `skills` folder, the usual one first. */
  userSkills(): string[];
  /** Likewise, below a project's root. */
  projectSkills: string[];
  /** The file in a project's root that its model always reads. */
  projectInstructions: string;
  /** What it takes from a project's root only if it `trusts` the project. */
  projectSettings: string[];
}

export interface Payloads {
  /** Whether the payload has something that only this host sends. */
  isOwn(payload: JsonObject, env: Variables): boolean;
  /** Where the conversation began, if the payload's `cwd` may have moved on from there. */
  startFolder(env: Variables): string | undefined;
  /** Whether it starts a subagent with its parent's history, which no transcript of its own shows. */
  inheritsHistory(payload: JsonObject): boolean;
  /** False if the host says that nobody is watching. */
  isAttended(env: Variables): boolean;
  /** True only if the host shows that a person is watching. It may read a file. */
  isKnownAttended(payload: JsonObject, env: Variables): boolean;
}

export interface Abilities {
  /** Whether a launch says what it cost, and can be held to a limit. */
  reportsCost: boolean;
  /** Whether a launch says what it was denied. If not, that is inferred from what its commands print. */
  reportsDenials: boolean;
  /** Whether a conversation can dispatch a brain, which takes a subagent that is held read-only. */
  dispatchesBrain: boolean;
  /** Whether a hook can have it ask the user about this call. */
  asksUser(payload: JsonObject): boolean;
  /** Whether its transcript may lack the latest calls and results when a tool hook starts. */
  logsLate: boolean;
  /** Whether its model may call tools from a script, which can swallow the reason for a refusal. */
  scriptsCalls: boolean;
  /** Whether it skips each hook until the user has approved that one. */
  approvesHooks: boolean;
  /** Whether a sandbox keeps its model's commands to the folder that the host was started in. */
  confinesCommands: boolean;
  /** Whether the app that the person is using shows a hook's `systemMessage`. */
  showsNotices(payload: JsonObject, env: Variables): boolean;
}

/** How a host's conversations are read. */
export interface HostReader {
  transcripts: Transcripts;
  subagents: Subagents;
}

export interface Host extends HostProfile, HostReader {
  settings: HostSettings;
  /** Whether the user has told the host to trust a project. Its own headless mode cannot be relied on to ask that. */
  trusts(root: string, env: Environment): boolean | Promise<boolean>;
  launch(job: Job): Promise<LaunchResult>;
}

export interface LineReader {
  read(record: JsonObject, at: Position): void;
}

export interface Transcripts {
  /** Whether this line shows that the file is this host's. */
  isOwn(record: JsonObject): boolean;
  reader(conversation: Conversation): LineReader;
  /**
   * A call that has not run, from a tool's name and input as a hook's payload has them. For a name that the host does
   * not have, the action is that name.
   */
  readCall(tool: string, input: JsonObject, place: Required<Place>): ToolCall;
  /** The files in which the conversation went on after a rewind. Only they tell which turns of this one it undid. */
  sequelsOf?(path: string): string[];
}

export interface Subagents {
  /** The transcripts of the subagents that may have worked for a turn. */
  filesOf(transcript: string, turn: Turn): string[];
  /** The subagent's own lines in such a file, numbered from 0, in the form that the host's `reader` takes. */
  ownRecords(path: string): Iterable<[line: number, record: JsonObject]>;
  /** The conversation's transcript, given the one that a subagent's hook is told of, where that is the subagent's own. */
  mainTranscript?(own: string, session: string): string | undefined;
  /** What each step in such a file used. */
  usageIn(path: string): { timestamp: string; tokens: number; toolCalls: number }[];
  /** Those of a conversation that were active since that time, the latest first. Only where it `dispatchesBrain`. */
  activeIn?(session: string, since: string): Subagent[];
  /** The transcript of the conversation that dispatches them. */
  parentTranscript?(session: string): string | undefined;
}

export interface Subagent {
  id: string;
  /** The agent definition that it runs as, where the host says. */
  type(): string;
  /** Whether its first prompt holds this text. */
  wasStartedWith(text: string): boolean;
  /** Its work after that time; undefined if it has not been spoken to since. */
  replySince(since: string): SubagentReply | undefined;
}

export interface SubagentReply {
  /** Its last words, verbatim. */
  text: string;
  hasEnded: boolean;
  /** The host says that it has ended, and its last lines may not be on disk yet. */
  isEnding: boolean;
  /** The API error that ended it. */
  error: string | undefined;
  /** The model that the host set out to use, and those that answered. */
  resolved: string | undefined;
  answered: string[];
  usage: Usage;
}
