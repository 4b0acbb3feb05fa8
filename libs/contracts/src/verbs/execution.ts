// What steps ask of the execution service, beside HTTP calls and launches.
import type { JsonObject } from '../json';
import type { RunFilter, RunStep, RunSummary } from '../messages/runs';
import { defineVerb } from '../request';

/** Merges `values`, key by key, into the state of the automation or playbook whose run asks. */
export const setState = defineVerb<{ values: JsonObject }, null>('execution', 'state.set', 'write');

export interface Claim {
  /** Whether the run that asks holds it. */
  claimed: boolean;
  claimId: string;
  ownerRunId: string;
}

/** The first run of a workspace to ask holds the key. It is free again if that run fails. */
export const claimKey = defineVerb<{ namespace: string; key: string }, Claim>(
  'execution',
  'claim.take',
  'write',
);

export interface RunQuery extends RunFilter {
  limit: number;
  includeSteps: boolean;
}

/** Newest first, without the run that asks. */
export const queryRuns = defineVerb<RunQuery, { runs: (RunSummary & { steps?: RunStep[] })[] }>(
  'execution',
  'run.query',
  'read',
);
