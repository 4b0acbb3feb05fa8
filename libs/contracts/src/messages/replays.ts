import {
  type ById,
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';
import type { Target } from './definitions';

export const REPLAY_MODES = ['dry', 'missed', 'all'] as const;
export type ReplayMode = (typeof REPLAY_MODES)[number];

export interface NewReplay {
  /** Inclusive. */
  since: string;
  /** Exclusive. Defaults to now, and is never later. */
  until?: string;
  /** A type or a pattern. */
  type?: string;
  automationId?: string;
  playbookId?: string;
  mode?: ReplayMode;
  /** Lets in imported events, and those from before a trigger existed. */
  backfill?: boolean;
  /** Runs, or messages, a second. */
  rate?: number;
  /** Publishes the events to `playbus.out.<workspaceId>.<subject>`, and feeds no trigger. */
  subject?: string;
}

export interface ReplayCounts {
  /** Pairs of an event or a tick and a trigger. */
  matched: number;
  /** Those whose run had never happened. */
  missed: number;
  started: number;
  /** Runs that a limit on chains, or a flow-control key, stopped again. */
  stopped: number;
}

export interface Replay extends NewReplay, ReplayCounts {
  id: string;
  status: 'running' | 'completed' | 'failed' | 'cancelled';
  until: string;
  mode: ReplayMode;
  backfill: boolean;
  rate: number;
  /** From 0 to 1. */
  progress: number;
  /** Of the range and the pattern. */
  events: number;
  ticks: number;
  /** Matches that were left out because `backfill` is off. */
  needBackfill: number;
  published: number;
  targets: (Pick<Target, 'id' | 'kind' | 'name'> & ReplayCounts)[];
  error: string | null;
  userId: string | null;
  createdAt: string;
  completedAt: string | null;
}

// As `access`, they are for admins and never for an agent.
export const startReplay = defineVerb<NewReplay, Replay>('triggering', 'replay.start', 'access');

export const cancelReplay = defineVerb<{ id: string }, Replay>(
  'triggering',
  'replay.cancel',
  'access',
);

export const readReplay = defineRequest<ById, Replay>('triggering', 'replay.read');

export const listReplays = defineRequest<PageRequest, Page<Replay>>('triggering', 'replay.list');

/** `absent`: there is no such run. `refused`: it was recorded, but ended before its first step. */
export type Beginning = 'began' | 'absent' | 'refused';

/** One answer for each id. A run that waits for its turn, or was cancelled there, has begun. */
export const readBeginnings = defineRequest<InWorkspace & { runIds: string[] }, Beginning[]>(
  'execution',
  'run.beginnings',
);
