import type { HostProfile } from "../../hosts/host.ts";
import type { LaunchRequest } from "../../hosts/launch.ts";
import type { InputStep } from "../../workflow/steps.ts";
import type { Step } from "../../workflow/workflow.ts";
import type { RunView, StepOutcome } from "../run.ts";

/** A step's outcome, or what was wrong with its answer, which is then asked for once more. */
export type Reading = StepOutcome | { fault: string };

export type ModelCall = Pick<LaunchRequest, "prompt" | "access" | "model" | "agent" | "role">;

/** What a step has to work with in a headless run. */
export interface HeadlessContext {
  run: RunView;
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal | undefined;
  /** Calls the host, within the step's deadline and the run's cap, and asks once more if `read` finds a fault. */
  callModel(call: ModelCall, read: (answer: string) => Reading): Promise<StepOutcome>;
}

/** The conversation that a step is handed to. */
export interface ConversationContext {
  run: RunView;
  root: string;
  host: HostProfile;
  /** The host's own name for a model. */
  modelName(model: string): string | undefined;
  answers: { pathFor(step: string): string };
  /** Whether its model has seen the run so far. */
  inContext: boolean;
}

/** What a conversation's model hands in. */
export interface Report {
  choice: string | undefined;
  text: string;
}

/** The model that a headless step gets when it cannot name one. The host's default may be its dearest. */
export const DEFAULT_MODEL = "sonnet";

/** How the steps of one kind are carried out, by either driver. */
export interface StepKind<S extends Step> {
  /** Headless: whether it calls a model. */
  needsHost(step: S): boolean;
  /** Headless: does it, unless it is a question, which the driver puts to the user. */
  work: { perform(step: S, context: HeadlessContext): Promise<StepOutcome> } | { question(step: S): InputStep };
  /** In a conversation: what the model is to do. */
  instruct(step: S, context: ConversationContext): string;
  /** In a conversation: reads what the model handed in. By default, any text is a success. */
  accept?(step: S, report: Report): Reading;
}
