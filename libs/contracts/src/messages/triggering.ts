import type { Cause } from '../actor';
import type { JsonObject } from '../json';
import { type ById, defineRequest, type InWorkspace } from '../request';
import type { Target } from './definitions';
import type { Worker } from './triggers';

export const RUN_REQUESTED = 'playbus.fire.recorded';

/** The detail of a fire, which triggering logs and delivers to execution. */
export interface RunRequest {
  runId: string;
  target: Target;
  eventId: string;
  /** What the flow reads as `trigger.payload`. */
  payload: JsonObject;
  chain: Omit<Cause, 'runId'>;
  /** For a personal run: whose it is. */
  userId?: string;
  /** The trigger's starting values. */
  params?: JsonObject;
  /** Set if a worker fired, which may have to ask first. */
  worker?: Worker;
  /** What the flow reads as `context.selected_ids`. */
  selectedIds?: string[];
  /** The limit that stopped it. The run is then recorded as skipped, and does nothing. */
  stoppedBy?: string;
}

/** What a step waits for. An event delivered to execution carries it as `detail.signal`. */
export interface RunSignal {
  runId: string;
  step: string;
  value: JsonObject;
}

export interface TriggerDecision {
  /** The automation or playbook. */
  targetId: string;
  name: string;
  outcome: 'fired' | 'pending' | 'limited' | 'inactive' | 'no_match';
  reason: string;
  runId?: string;
}

/** Why each trigger that existed when the event was logged did or did not fire. */
export const explainEvent = defineRequest<ById, TriggerDecision[]>('triggering', 'event.explain');

/** Counts a run that a step starts against its chain's cap, or refuses it. Once per run. */
export const admitChildRun = defineRequest<InWorkspace & { runId: string; rootId: string }, null>(
  'triggering',
  'chain.admit',
);
