import { defineRequest } from '../request';

/** How many runs wait for a place, by workspace. */
export const countHeldRuns = defineRequest<null, Record<string, number>>('execution', 'runs.held');

/** Counts one webhook that could not be verified. Refused once its address has sent too many. */
export const countRefusedWebhook = defineRequest<{ from: string }, null>(
  'governance',
  'webhook.refused',
);
