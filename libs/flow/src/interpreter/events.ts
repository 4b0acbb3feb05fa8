// Events are facts about steps, which they name by id. None depends on how the flow is wired, so
// they can be folded over a later version of it. Instants are epoch milliseconds.
import type {
  Asking,
  Json,
  JsonObject,
  RunStatus,
  TranscriptEntry,
  WorkOrder,
} from '@playbus/contracts';
import type { Done } from '@playbus/steps';

interface AtStep {
  /** The key of the loop item that the step is in. Absent outside loops. */
  in?: string;
  node: string;
  at: number;
  /** Present on the event that opens an execution of the step, and on no other. */
  input?: JsonObject;
  /** The work that was on offer, and no longer is. */
  workEnded?: string[];
}

export interface Noted extends AtStep {
  type: 'noted';
  entries: TranscriptEntry[];
}

export interface Completed extends AtStep, Omit<Done, 'type' | 'output'> {
  type: 'completed';
  /** Absent for a loop, whose output follows from its items. */
  output?: Json;
  /** The question that this closes, and its answer unless time ran out. */
  closes?: { step: string; answer?: Given };
}

/** An answer as it was typed. That of a secure variable is a mask, with its place in the vault. */
export interface Given {
  by: string;
  text: string;
  slot?: string;
}

export interface Misfit {
  problem: string;
  /** The fields of a document that are known so far. */
  partial?: JsonObject;
}

export interface Asked extends AtStep {
  type: 'asked';
  step: string;
  asking: Asking;
  until?: number;
}

export interface Failed extends AtStep {
  type: 'failed';
  code: string;
  message: string;
  blocked?: true;
  /** Its proposal was not approved. It is also `blocked`. */
  rejected?: true;
  /** It ends its loop item, and the loop is none the worse for it. */
  excused?: true;
  /** The flow goes on: through the `error` handle, or as if the step had succeeded. */
  then?: 'error' | 'continue';
}

export type StepEvent =
  | (AtStep & { type: 'attempted'; recovered?: true; uncounted?: true })
  | (AtStep & { type: 'postponed'; until: number; message: string })
  | (AtStep & { type: 'waiting'; until?: number; work?: { step: string; order: WorkOrder } })
  | (AtStep & { type: 'proposed'; proposalId: string })
  | (AtStep & { type: 'looping'; items: Json[] })
  | Asked
  | Noted
  | Completed
  | Failed;

export interface Ended {
  type: 'ended';
  at: number;
  status: RunStatus;
  message?: string;
  error?: string;
  /** The questions that were still open. */
  unanswered?: string[];
  workEnded?: string[];
}

export interface Jumped {
  type: 'jumped';
  in?: string;
  to: string;
  /** How far back a wait for an event looks at the start of the new pass. */
  since: number;
  /** The steps that the new pass may run again. */
  reset: string[];
}

export type RunEvent =
  | { type: 'began'; at: number }
  | StepEvent
  /** It may come before `proposed`, while the attempt that asked is still in flight. */
  | { type: 'approved'; in?: string; node: string; at: number }
  /** An answer did not fit. The question stays open. */
  | ({ type: 'refused'; step: string; at: number; answer: Given } & Misfit)
  /** This loop item only waits for people, and gives up its place until it is entered again. */
  | { type: 'parked'; in: string }
  /** No edge into this step was taken. */
  | { type: 'bypassed'; in?: string; node: string; at: number }
  | { type: 'entered'; in?: string; node: string; index: number }
  /** Nothing more can happen in this loop item. */
  | { type: 'left'; in: string }
  | Jumped
  /** The run gave way to others, with work left. */
  | { type: 'paused'; at: number }
  /**
   * The driver's own: it has no place for the attempts just recorded, and has made none of them.
   * Until `released`, attempts are recorded and give no effects.
   */
  | { type: 'held'; at: number; line: string; calls: number }
  | { type: 'released'; at: number }
  | Ended
  | { type: 'retried'; at: number };
