import type { Actor } from '../actor';
import { defineRequest, type InWorkspace } from '../request';
import type { Visibility } from './runs';

export const STATS_PERIODS = ['day', 'week', 'month'] as const;
export type StatsPeriod = (typeof STATS_PERIODS)[number];

/** One hour, or one day. */
export interface StatsBucket {
  start: string;
  /** Started in it. */
  runs: number;
  /** Those of them that stand as failed now. */
  failed: number;
  /** Filed in it. */
  proposals: number;
  /** Those of them that still wait. */
  waiting: number;
}

export interface Stats {
  /** Oldest first. */
  buckets: StatsBucket[];
}

interface Spans extends InWorkspace {
  /** Rising instants. Each span runs from one to the next. */
  edges: string[];
}

export const countRuns = defineRequest<Spans & Visibility, Pick<StatsBucket, 'runs' | 'failed'>[]>(
  'execution',
  'run.count',
);

/** Of the runs that the caller can see, and that retention has kept. */
export interface RunTotals {
  runCount: number;
  successCount: number;
  failureCount: number;
  lastRunAt: string | null;
}

/** For each of the ids, in order. */
export const totalRuns = defineRequest<InWorkspace & Visibility & { ids: string[] }, RunTotals[]>(
  'execution',
  'run.totals',
);

export const countProposals = defineRequest<
  Spans & { actor: Actor },
  Pick<StatsBucket, 'proposals' | 'waiting'>[]
>('governance', 'proposal.count');

/** A gateway names here, again and again, each workspace in which someone has the console open. */
export const LIVE_WATCH = 'playbus.live.watch';
export const LIVE_WATCH_MS = 5000;

/** Takes a list of `TopicChange`. */
export function liveChangesOf(workspaceId: string): string {
  return `playbus.live.changes.${workspaceId}`;
}

/** That something of a kind has changed, and not what. */
export interface TopicChange {
  topic: string;
  privateTo?: string;
}
