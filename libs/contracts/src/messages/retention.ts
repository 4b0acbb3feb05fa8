import { defineRequest } from '../request';

/**
 * Those of the runs that a proposal still needs: one that is pending, or approved and yet to be
 * performed. With `since`, also those with an action that has changed since, or can be undone.
 */
export const findNeededRuns = defineRequest<{ runIds: string[]; since?: string }, string[]>(
  'governance',
  'retention.needed-runs',
);

/** Those of the events that started a run which has not completed, and is still on record. */
export const findNeededEvents = defineRequest<
  { workspaceId: string; eventIds: string[] },
  string[]
>('execution', 'retention.needed-events');

/** Those of the streams with an event that has yet to reach a webhook's endpoint. */
export const findUndeliveredStreams = defineRequest<{ streams: string[] }, string[]>(
  'notifications',
  'retention.undelivered-streams',
);
