import type {
  Asking,
  Json,
  JsonObject,
  ProposalTerms,
  Risk,
  TranscriptEntry,
  Verb,
  WorkOrder,
} from '@playbus/contracts';

export interface Done {
  type: 'done';
  output: Json;
  /** Which of the step's handles is taken, if it has any. */
  handle?: string;
  /** There was nothing to do. The flow goes on. */
  skipped?: true;
  variables?: JsonObject;
  /** Merged into `automation.state`. */
  state?: JsonObject;
  /** Becomes the run's message. */
  message?: string;
  /** Completes the whole run. */
  ends?: true;
  /** A later wait for an event looks no further back than this instant. */
  seenUntil?: number;
}

export interface Failure {
  type: 'fail';
  code: string;
  message: string;
  /** A rule said no, so the run ends `blocked_by_policy` and cannot be retried. */
  blocked?: true;
}

export interface Perform {
  type: 'perform';
  verb: Verb<never, unknown>;
  args: JsonObject;
  /** Replaces the risk of the verb. */
  risk?: Risk;
  proposal?: ProposalTerms;
  /** Why, in the author's words. */
  reason?: string;
  /** The slug of the agent that chose it, whose action it then is. */
  agent?: string;
  /** It does nothing to the world, so it does not count against `max_steps`. */
  uncounted?: true;
}

/** What a step makes of its input, or of an answer. Instants are epoch milliseconds. */
export type Decision =
  | Done
  | Failure
  | Perform
  /** Adds to the step's transcript. The step then plans its next effect. */
  | { type: 'note'; entries: TranscriptEntry[] }
  /** Until a signal comes, or the instant does. `work` is on offer to others meanwhile. */
  | { type: 'wait'; until?: number; work?: WorkOrder }
  /** Until a person's answer comes as a signal, or the instant does. */
  | { type: 'ask'; asking: Asking; until?: number }
  /** Runs the step's body once for each item. */
  | { type: 'repeat'; items: Json[] };

export function done(output: Json): Done {
  return { type: 'done', output };
}

export function skip(output: Json): Done {
  return { type: 'done', output, skipped: true };
}

export function fail(code: string, message: string): Failure {
  return { type: 'fail', code, message };
}

/** Arguments that are `undefined` count as absent, as they do in JSON. */
export function perform<Args>(verb: Verb<Args, unknown>, args: Args): Perform {
  return { type: 'perform', verb, args: args as JsonObject };
}

/** Unwinds the rendering of a step's input, which fails the step. */
export class InputFault extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
