import type { Actor, Chain } from '../actor';
import type { JsonObject } from '../json';
import { type ById, defineRequest, type InWorkspace } from '../request';
import type { Target } from './definitions';
import type { Entity } from './entities';
import type { Visibility } from './runs';
import type { Worker } from './triggers';

export const RUN_REQUESTED = 'playbus.fire.recorded';

/** The detail of a fire, which triggering logs and delivers to execution. */
export interface RunRequest {
  runId: string;
  target: Target;
  /** Absent for a tick of a schedule. */
  eventId?: string;
  /** What the flow reads as `trigger.payload`. */
  payload: JsonObject;
  /** Under a debounce, `trigger.events`: the payloads of all its events, oldest first. */
  events?: JsonObject[];
  /** The agent behind it, if the fire is not logged in that agent's name. */
  agentId?: string;
  chain: Chain;
  /** For a personal run: whose it is. */
  userId?: string;
  /** For a change of data: the entity as the change left it, or as it was when deleted. */
  record?: Entity;
  /** The trigger's starting values. */
  params?: JsonObject;
  /** Set if a worker fired, which may have to ask first. */
  worker?: Worker;
  /** What the flow reads as `context.selected_ids`. */
  selectedIds?: string[];
  /** The limit that stopped it. The run is then recorded as skipped, and does nothing. */
  stoppedBy?: string;
  /** Why it cannot start. The run is then recorded as failed. */
  failure?: string;
  /** The run is recorded as waiting, and is asked for again with `over` once its turn has come. */
  deferral?: { reason: string; over: boolean };
  /** Names the concurrency limit that it counts against. */
  queue?: string;
  /** Set if this is the turn of a retry, and no new run. `runId` is then its ticket. */
  retry?: QueuedRetry;
}

/** Delivered to triggering, with `detail.retry`, when a run that has a `queue` is to be retried. */
export const RETRY_QUEUED = 'playbus.retry.queued';

export interface QueuedRetry {
  runId: string;
  /** Stands for the run in its queue, this time round. */
  ticket: string;
  actor: Actor;
}

/** Delivered to triggering when a run ends that has a `queue`, or was still deferred. */
export const RUN_LEFT = 'playbus.run.left';

export type RunLeft = Pick<RunRequest, 'runId' | 'queue'>;

/** What a step waits for. An event delivered to execution carries it as `detail.signal`. */
export interface RunSignal {
  runId: string;
  step: string;
  value: JsonObject | string | null;
}

export interface TriggerDecision {
  /** The automation or playbook. */
  targetId: string;
  name: string;
  /** For a personal trigger: whose it is. */
  userId?: string;
  /** The key of the worker that it is. */
  worker?: string;
  outcome:
    'fired' | 'proposed' | 'pending' | 'deferred' | 'failed' | 'limited' | 'inactive' | 'no_match';
  reason: string;
  runId?: string;
  proposalId?: string;
}

/** Why each trigger that existed when the event was logged did or did not fire. */
export const explainEvent = defineRequest<ById & Visibility, TriggerDecision[]>(
  'triggering',
  'event.explain',
);

/** Counts a run that a step starts against its chain's cap, or refuses it. Once per run. */
export const admitChildRun = defineRequest<InWorkspace & { runId: string; rootId: string }, null>(
  'triggering',
  'chain.admit',
);
