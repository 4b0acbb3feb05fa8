import type { Cause } from '../actor';
import type { Json, JsonObject } from '../json';
import { type ById, defineRequest, defineVerb, type PageRequest, type Page } from '../request';
import type { RunStatus } from './execution';

export const RUN_FINISHED = 'run.finish.completed';

export interface RunSummary {
  id: string;
  workspaceId: string;
  automationId: string | null;
  playbookId: string | null;
  /** Of the automation or playbook. */
  name: string;
  version: number;
  status: RunStatus;
  /** The event that started it. */
  eventId: string | null;
  subjectId: string | null;
  parentRunId: string | null;
  sessionId: string | null;
  stepsCompleted: number;
  stepsFailed: number;
  message: string | null;
  error: string | null;
  startedAt: string;
  completedAt: string | null;
}

export interface RunStep {
  nodeId: string;
  kind: string;
  /** The index in each enclosing loop, outermost first. Absent outside loops. */
  iteration?: number[];
  status: 'running' | 'waiting' | 'completed' | 'failed' | 'skipped' | 'cancelled';
  input: Json;
  output: Json;
  error: string | null;
  attempts: number;
  startedAt: string;
  durationMs: number | null;
}

export interface Run extends RunSummary {
  trigger: JsonObject;
  chain: Omit<Cause, 'runId'>;
  variables: JsonObject;
  steps: RunStep[];
}

export interface Visibility {
  /** Leaves out the personal runs of every user but this one. Absent for an admin. */
  visibleTo?: string;
  /** Set for a member, who sees steps' inputs and outputs only in runs of their own. */
  memberId?: string;
}

export interface RunFilter extends Visibility {
  automationId?: string;
  playbookId?: string;
  statuses?: RunStatus[];
  subjectId?: string;
  /** Started at or after. */
  since?: string;
}

export const listRuns = defineRequest<PageRequest & RunFilter, Page<RunSummary>>(
  'execution',
  'run.list',
);

export const readRun = defineRequest<ById & Visibility, Run>('execution', 'run.read');

export const cancelRun = defineVerb<{ id: string }, Run>('execution', 'run.cancel', 'process');

export const retryRun = defineVerb<{ id: string }, Run>('execution', 'run.retry', 'process');

export interface RetriedRuns {
  retried: string[];
  refused: { id: string; reason: string }[];
  /** Failed runs that match but were beyond what one call takes. */
  remaining: number;
}

export const retryFailedRuns = defineVerb<Omit<RunFilter, 'statuses'>, RetriedRuns>(
  'execution',
  'run.retry_failed',
  'process',
);

export const SESSION_STATUSES = ['active', 'closed', 'failed', 'cancelled'] as const;
export type SessionStatus = (typeof SESSION_STATUSES)[number];

/** A playbook's run, seen as work. */
export interface Session {
  id: string;
  workspaceId: string;
  playbookId: string;
  runId: string;
  title: string;
  goal: string | null;
  subjectEntityId: string | null;
  status: SessionStatus;
  currentStage: string | null;
  userId: string;
  summary: string | null;
  startedAt: string;
  closedAt: string | null;
}

export interface SessionFilter extends Visibility {
  playbookId?: string;
  subjectEntityId?: string;
  status?: SessionStatus;
}

export const listSessions = defineRequest<PageRequest & SessionFilter, Page<Session>>(
  'execution',
  'session.list',
);

export const readSession = defineRequest<ById & Visibility, Session>('execution', 'session.read');

/** Ends the session of a goal-only playbook, and its run with it. */
export const completeSession = defineVerb<{ id: string; summary?: string } & Visibility, Session>(
  'execution',
  'session.complete',
  'write',
);
