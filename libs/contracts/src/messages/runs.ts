import type { Cause } from '../actor';
import type { Json, JsonObject } from '../json';
import { type ById, defineRequest, defineVerb, type PageRequest, type Page } from '../request';
import type { TokenUse, TranscriptEntry } from '../verbs/agents';
import type { RunStatus } from './execution';
import type { Question, SealedAnswer, Utterance } from './questions';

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
  /** It, or a run above it, was launched with `test: true`. Its actions are as real as any. */
  test?: true;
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
  /** The proposal that it waits, or waited, for. */
  proposalId?: string;
  /** Of an agent step. */
  transcript?: TranscriptEntry[];
  usage?: TokenUse & { turns: number };
  startedAt: string;
  durationMs: number | null;
}

/** The value of the signal that a child run's end sends to the step that awaits it. */
export type ChildEnd = {
  runId: string;
  sessionId?: string;
  status: RunStatus;
  stepsCompleted: number;
  lastStepOutput: Json;
  variables: JsonObject;
  message?: string;
  error?: string;
};

export interface Run extends RunSummary {
  trigger: JsonObject;
  chain: Omit<Cause, 'runId'>;
  variables: JsonObject;
  steps: RunStep[];
  /** Of all its agent steps, if it has any. */
  usage?: RunStep['usage'];
  /** The one that an answer goes to: the reader's own oldest, or else the oldest. */
  question?: Question;
  /** Whether its flow has a step that asks. */
  asks: boolean;
  /** All that are open. */
  questions: Question[];
  conversation: Utterance[];
}

export interface Visibility {
  /** Leaves out the personal runs of every user but this one. Absent for an admin. */
  visibleTo?: string;
  /** Set for a member, who sees steps' inputs and outputs only in runs of their own. */
  memberId?: string;
}

/** What is private to a user is seen by them, and by a reader whose sight has no bound. */
export function maySee(
  visibleTo: string | undefined,
  privateTo: string | null | undefined,
): boolean {
  return !visibleTo || (privateTo ?? visibleTo) === visibleTo;
}

export interface RunFilter extends Visibility {
  automationId?: string;
  playbookId?: string;
  statuses?: RunStatus[];
  subjectId?: string;
  parentRunId?: string;
  /** Text in its name, message or error, in any letter case, or its own, its event's or its subject's id. */
  q?: string;
  /** Started at or after. */
  since?: string;
}

export const listRuns = defineRequest<PageRequest & RunFilter, Page<RunSummary>>(
  'execution',
  'run.list',
);

export const readRun = defineRequest<ById & Visibility & { readerId?: string }, Run>(
  'execution',
  'run.read',
);

export const cancelRun = defineVerb<{ id: string }, Run>('execution', 'run.cancel', 'process');

export const retryRun = defineVerb<{ id: string }, Run>('execution', 'run.retry', 'process');

export const answerQuestion = defineVerb<SealedAnswer, Run>('execution', 'run.answer', 'process');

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
