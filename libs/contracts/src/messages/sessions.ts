import type { Actor } from '../actor';
import type { JsonObject } from '../json';
import { type ById, defineRequest, defineVerb, type Page, type PageRequest } from '../request';
import type { Visibility } from './runs';

export const SESSION_STATUSES = ['active', 'closed', 'failed', 'cancelled'] as const;
export type SessionStatus = (typeof SESSION_STATUSES)[number];

export const STAGE_CATEGORIES = [
  'backlog',
  'planned',
  'started',
  'paused',
  'completed',
  'canceled',
] as const;

export interface Stage {
  key: string;
  name: string;
  category: (typeof STAGE_CATEGORIES)[number];
  goal?: string;
  /** What it takes to enter it. */
  gate?: { kind: 'human' | 'check' | 'awaits'; approvers?: string[]; proposalType?: string };
  /** Where a session goes that fails the gate. */
  onFail?: { toStage: string };
}

export interface Criterion {
  key: string;
  statement: string;
  required: boolean;
  stageKey?: string;
  check: {
    kind: 'evidence' | 'capability' | 'judge' | 'human';
    evidenceKey?: string;
    capability?: string;
    hint?: string;
    /** For a verb: the property values that a record must have. */
    where?: JsonObject;
    relationType?: string;
  };
}

export interface SessionOutput {
  kind: string;
  label: string;
  icon?: string;
}

/** What a version of a playbook says about the work in its sessions. */
export interface WorkPlan {
  stages: Stage[];
  /** The playbook's own, and those of its stages. */
  criteria: Criterion[];
  outputs: SessionOutput[];
}

export interface Grade {
  /** Null when a verb or a model was to grade it and could not. */
  passed: boolean | null;
  source: 'evidence' | 'verb' | 'model' | 'person';
  /** The evidence's key, the verb, the model, or the user's id. */
  by: string;
  reason: string | null;
  /** Who posted it, or asked for it. */
  actor: Actor;
  at: string;
}

export interface GradedCriterion extends Criterion {
  status: 'passed' | 'failed' | 'ungraded';
  grade: Grade | null;
  /** While it is ungraded: what it waits for. */
  waitsFor: string | null;
}

/** A playbook's run, seen as work. */
export interface SessionSummary {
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

export interface Session extends SessionSummary {
  /** It then ends with its run, and cannot be closed. */
  hasSteps: boolean;
  stages: Stage[];
  /** The gate that waits for a person. */
  gate: { toStage: string; proposalId: string } | null;
  criteria: GradedCriterion[];
  /** The keys of the required criteria that have not passed. */
  unmetCriteria: string[];
  expectedOutputs: (SessionOutput & { status: 'pending' | 'done' })[];
  /** Why it was closed although it was not done. */
  closeReason: string | null;
  /** Says so while its goal, or an agent step of its run, waits for an outside agent or a person. */
  waitsFor: string | null;
}

export interface SessionFilter extends Visibility {
  playbookId?: string;
  subjectEntityId?: string;
  status?: SessionStatus;
}

export const listSessions = defineRequest<PageRequest & SessionFilter, Page<SessionSummary>>(
  'execution',
  'session.list',
);

export const listFullSessions = defineRequest<PageRequest & SessionFilter, Page<Session>>(
  'execution',
  'session.list_full',
);

export const readSession = defineRequest<ById & Visibility, Session>('execution', 'session.read');

/** By `id`, or the newest active session about a subject, or else that of the run which asks. */
export interface SessionChoice extends Visibility {
  id?: string;
  subjectEntityId?: string;
  /** Only a session of this playbook. */
  playbookId?: string;
}

/** What a change to a session came to. */
export interface SessionChange {
  sessionId: string;
  /** The stage that it has entered. */
  toStage?: string;
  /** Why a gate sent it to its `onFail` stage. */
  sentBack?: string;
  /** The proposal of the gate that it waits at. */
  proposalId?: string;
  /** The step that asked gets a signal once that gate is decided. */
  awaited?: boolean;
  /** The criteria that got a grade. */
  recorded: string[];
  /** The keys that graded nothing. */
  skipped: { key: string; reason: string }[];
}

/** Null when a step's choice matches no session. */
type Changed = SessionChange | null;

export interface SessionUpdate extends SessionChoice {
  currentStage?: string;
  addOutput?: SessionOutput;
  /** The label or kind of an expected output that is done. */
  outcomeKey?: string;
}

export const updateSession = defineVerb<SessionUpdate, Changed>(
  'execution',
  'focus_session.update',
  'write',
);

export type Evidence = Record<string, { passed: boolean; detail?: string }>;

export const postEvidence = defineVerb<SessionChoice & { evidence: Evidence }, Changed>(
  'execution',
  'focus_session.post_evidence',
  'write',
);

/** Has verbs and the model grade these criteria, or all of theirs. */
export const evaluateCriteria = defineVerb<SessionChoice & { criterionKeys?: string[] }, Changed>(
  'execution',
  'focus_session.evaluate',
  'write',
);

export const gradeCriterion = defineVerb<
  SessionChoice & { key: string; passed: boolean; reason?: string },
  Changed
>('execution', 'focus_session.grade', 'write');

/** Ends the session of a goal-only playbook, and its run with it. */
export const completeSession = defineVerb<
  SessionChoice & { summary?: string; reason?: string },
  Changed
>('execution', 'session.complete', 'write');
