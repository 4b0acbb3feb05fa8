import type { Json, JsonObject } from '../json';
import { defineVerb } from '../request';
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
  /** The step that launches it waits for a signal with the run's end. */
  awaited?: boolean;
}

export interface Launched {
  /** `reused`: the subject already has an open session of this playbook, which is the one named. */
  status: 'running' | 'reused' | 'skipped';
  runId: string;
  sessionId: string;
  message?: string;
}

export const runPlaybook = defineVerb<PlaybookLaunch, Launched>(
  'execution',
  'playbook.run',
  'process',
);

export interface AutomationLaunch {
  /** An id or a name. */
  automation: string;
  payload?: JsonObject;
  /** The step that launches it waits for a signal with the run's end. */
  awaited?: boolean;
}

export const triggerAutomation = defineVerb<AutomationLaunch, { runId: string }>(
  'execution',
  'automation.trigger',
  'process',
);
