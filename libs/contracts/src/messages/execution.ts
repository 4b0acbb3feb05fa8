import type { Json, JsonObject } from '../json';
import { type Action, defineRequest, defineVerb } from '../request';
import type { SecretUse } from './secrets';

export const RUN_STATUSES = [
  'running',
  'waiting',
  'waiting_for_input',
  'waiting_for_approval',
  'completed',
  'failed',
  'rejected',
  'cancelled',
  'skipped',
  'blocked_by_policy',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export function isFinished(status: RunStatus): boolean {
  return status !== 'running' && !status.startsWith('waiting');
}

export interface HttpRequest {
  method: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  url: string;
  headers: Record<string, string>;
  body?: string;
  /** The secrets that the author wrote, in the order in which they stand. */
  secrets?: SecretUse[];
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  /** Parsed when its type is JSON, else text. */
  body: Json;
}

/** Fails on any status but 2xx. */
export const callHttp = defineVerb<HttpRequest, HttpResponse>('execution', 'http.request', 'call');

export interface PlaybookLaunch {
  /** An id, slug or name. */
  playbook: string;
  params?: JsonObject;
  subjectId?: string;
  selectedIds?: string[];
  goalOverride?: string;
  /** A person's word to start it although it would be skipped. */
  force?: boolean;
  /** Marks the run, and those that its steps start, as a test. */
  test?: boolean;
  /** The playbook's, for whoever is asked to approve the launch. */
  name?: string;
  /** The params that are secure variables of the run that launches it, each with its slot there. */
  slots?: Record<string, string>;
  /** The step that launches it waits for a signal with the run's end. */
  awaited?: boolean;
}

/** Why a launch ran nothing. */
export interface LaunchStop {
  status: 'blocked' | 'skipped';
  message: string;
  /** The verbs that are off. */
  verbs?: string[];
}

export interface Launched extends Partial<Omit<LaunchStop, 'status'>> {
  /** `reused`: the subject already has an open session of this playbook, which is the one named. */
  status: 'running' | 'reused' | LaunchStop['status'];
  runId: string;
  /** Null if nothing ran. */
  sessionId: string | null;
}

export const runPlaybook = defineVerb<PlaybookLaunch, Launched>(
  'execution',
  'playbook.run',
  'process',
);

/**
 * Asked before governance is, so that nobody is asked to approve what cannot run. `ready` has
 * started nothing. Any other answer is final, and its run is in the log.
 */
export const screenLaunch = defineRequest<Action<PlaybookLaunch>, Screened>(
  'execution',
  'playbook.screen',
);

export type Screened =
  | Launched
  | {
      status: 'ready';
      playbookId: string;
      name: string;
      sessionId: string;
      /** A limit that has been reached, so that the launch is to be proposed. */
      limit?: string;
    };

/** The API's answer to a launch. With a `proposalId`, the run and its session begin on approval. */
export interface LaunchAnswer extends Pick<LaunchStop, 'message' | 'verbs'> {
  status: 'running' | 'draft' | 'proposed' | LaunchStop['status'];
  run: { id: string };
  session: { id: string | null };
  proposalId?: string;
  reviewUrl?: string;
}

export interface AutomationLaunch {
  /** An id or a name. */
  automation: string;
  payload?: JsonObject;
  /** As for a playbook. */
  test?: boolean;
  /** The step that launches it waits for a signal with the run's end. */
  awaited?: boolean;
}

export const triggerAutomation = defineVerb<AutomationLaunch, { runId: string }>(
  'execution',
  'automation.trigger',
  'process',
);
