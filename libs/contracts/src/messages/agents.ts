import type { Json, JsonObject } from '../json';
import { type ById, defineRequest, defineVerb, type Page, type PageRequest } from '../request';
import type { AgentRole } from './capabilities';
import type { Visibility } from './runs';

/** What an agent step, or a goal, asks of whoever works it in a model's place. */
export interface WorkOrder {
  kind: 'step' | 'goal';
  /** Null for a goal. */
  nodeId: string | null;
  role: AgentRole;
  /** The step's instructions, or the goal. What stands between `<data>` tags is not the author's. */
  instructions: string;
  /** The agent's own prompt and its guidelines. */
  guidance: string;
  /** The verbs that the work may use. */
  verbs: string[];
  /** The JSON Schema that a result must fit. */
  outputSchema: JsonObject | null;
  /** Why no model works it. */
  reason: string;
}

export const WORK_STATUSES = ['waiting', 'taken'] as const;

/** Work that waits for an outside agent or a person. It exists until it is done or its run ends. */
export interface AgentWork extends WorkOrder {
  id: string;
  runId: string;
  /** Null in an automation. */
  sessionId: string | null;
  /** Of the playbook or automation. */
  name: string;
  status: (typeof WORK_STATUSES)[number];
  /** The id of the agent's key, or of the person, that holds the lease. */
  takenBy: string | null;
  leaseUntil: string | null;
  /** The last report of progress. */
  progress: string | null;
  createdAt: string;
}

export interface WorkFilter {
  status?: AgentWork['status'];
  runId?: string;
  sessionId?: string;
}

export interface WorkTake {
  /** Default: 900. */
  leaseSeconds?: number;
}

/** Exactly one of `progress`, `result` and `failure`. */
export interface WorkReport {
  /** Renews the lease. */
  progress?: string;
  /** A step's output, or the summary that closes a goal's session. */
  result?: Json;
  failure?: string;
  /** With a goal's `result`: why it closes although its criteria have not passed. */
  reason?: string;
}

/** The work as a report leaves it. */
export type ReportedWork = Omit<AgentWork, 'status'> & {
  status: AgentWork['status'] | 'completed' | 'failed';
};

export const listWork = defineRequest<PageRequest & Visibility & WorkFilter, Page<AgentWork>>(
  'execution',
  'agent_work.list',
);

export const readWork = defineRequest<ById & Visibility, AgentWork>('execution', 'agent_work.read');

/** Refused while another holds the lease. Its holder may take it again, which renews it. */
export const takeWork = defineVerb<{ id: string } & Visibility & WorkTake, AgentWork>(
  'execution',
  'agent_work.take',
  'write',
);

/** Refused while another holds the lease. Work that nobody holds needs no take. */
export const reportWork = defineVerb<{ id: string } & Visibility & WorkReport, ReportedWork>(
  'execution',
  'agent_work.report',
  'write',
);
