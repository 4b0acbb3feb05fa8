// What passes between the interpreter and whoever drives it: a live run, a test, a simulation.
import type {
  Json,
  JsonObject,
  MessageTemplate,
  ProposalTerms,
  Reasoning,
  Risk,
  RunStatus,
  Verb,
} from '@playbus/contracts';
import type { Given, Misfit } from './events';

/** Everything that a run can read, fixed when it starts. */
export interface RunStart {
  /** `{payload}`, and `record` when the event is about an entity. */
  trigger: JsonObject;
  /** When the event that started it was logged. A first wait looks back to then. */
  triggeredAt?: number;
  /** Starting values, such as a playbook's params. */
  variables?: JsonObject;
  /** `{user_id, selected_ids}`. */
  context?: JsonObject;
  /** `{id, state}`. */
  automation?: JsonObject;
  /** The workspace constants that the flow names. */
  constants?: JsonObject;
  /** The workspace's templates that the flow names, each under the name that it uses. */
  templates?: Record<string, MessageTemplate>;
  /** `{id, handle, email, timezone}` of `context.user_id`, if the flow reads more than the id. */
  user?: JsonObject;
}

/** One execution of a step: its node, its place in the loops around it, and its pass. */
export type StepKey = string;

export interface StepError {
  code: string;
  message: string;
}

export type Outcome =
  | { status: 'done'; result: Json }
  /** `transient` asks for another attempt, no sooner than `retryAfterMs`. */
  | { status: 'failed'; error: StepError; transient?: boolean; retryAfterMs?: number }
  /** Governance wants a person to decide. A step that waits then gets a `decision`. */
  | { status: 'proposed'; proposalId: string; duplicate?: boolean }
  /** Governance said no. */
  | { status: 'denied'; error: StepError };

/** A step wants an action performed. Every attempt has the same verb and arguments. */
export interface Effect {
  step: StepKey;
  nodeId: string;
  attempt: number;
  verb: Verb<never, unknown>;
  /** The verb's own, unless the step raises it, as `fetch` does for a host chosen at run time. */
  risk: Risk;
  args: JsonObject;
  timeoutMs: number;
  /** A transient failure of this attempt fails the step. */
  last?: boolean;
  /** Absent for a step that says nothing about it, and waits if its action becomes a proposal. */
  proposal?: ProposalTerms;
  /** Call it before the run's next input, and only if the action may become a proposal. */
  reasoning?: () => Reasoning;
  /** The approved gate just ahead of this step. */
  gateId?: string;
  /** The slug of the agent that chose the action. */
  agent?: string;
}

export type RunInput =
  | { type: 'start' }
  /** Ignored unless that attempt is still in flight. */
  | { type: 'outcome'; step: StepKey; attempt: number; outcome: Outcome }
  /** Time has passed: timers and retries that are due go ahead. */
  | { type: 'tick' }
  /** The attempts in flight died with their worker. Each is made again, until attempts run out. */
  | { type: 'recover' }
  /** A held run has its place: its attempts go ahead, as the same attempts. */
  | { type: 'release' }
  /**
   * What a step waits for has come: a child run's end, or an event. It may overtake the outcome of
   * the effect that asked for it. Ignored when the step has ended.
   */
  | { type: 'signal'; step: StepKey; value: Json }
  /**
   * A step's proposal has been decided. It may overtake the outcome `proposed`. After an approval
   * the step makes its next attempt, which costs it none of its retries.
   */
  | {
      type: 'decision';
      step: StepKey;
      proposalId: string;
      status: 'approved' | 'rejected' | 'expired' | 'withdrawn';
      by?: string;
      note?: string;
    }
  /** Ignored unless that question is open. The driver has read the answer as its type. */
  | {
      type: 'answer';
      step: StepKey;
      answer: Given;
      reading: { value: Json } | Misfit;
    }
  | { type: 'cancel'; message: string };

/** Where a run stands. Cheap to compute: the driver asks after every input. */
export interface RunProgress {
  status: RunStatus;
  /** How many effects await their outcome. While any does, the run needs a lease. */
  inFlight: number;
  /** When the next `tick` is due, in epoch milliseconds. */
  wakeAt?: number;
  stepsCompleted: number;
  stepsFailed: number;
  /** Set if it has ended while a step waited for its proposal. */
  leftUndecided?: true;
  /** Set while it waits for a place to make its calls. */
  held?: true;
  message?: string;
  error?: string;
}
