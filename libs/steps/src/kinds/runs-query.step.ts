import { type JsonObject, queryRuns, RUN_STATUSES } from '@playbus/contracts';
import { instantOf } from '@playbus/expressions';
import { z } from 'zod';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { durationSchema, isoTime, millisecondsOf } from '../fields/time';
import { flag, identifier, typed } from '../fields/values';

const statuses = z
  .union([z.array(z.string()), z.string()])
  .transform((given) => [given].flat().flatMap((list) => list.split(',').map((one) => one.trim())))
  .pipe(z.array(z.enum(RUN_STATUSES)));

const moment = z.union([
  durationSchema,
  z.string().refine((text) => instantOf(text) !== undefined),
]);

export const runsQuery = defineStep({
  type: 'runs_query',
  summary: 'List other runs, the newest first.',
  fields: {
    automationId: optional(identifier('Only runs of this automation.')),
    playbookId: optional(identifier('Only runs of this playbook.')),
    status: optional(
      typed(statuses, `any of ${RUN_STATUSES.join(', ')}`, 'A list, or text with commas.'),
    ),
    since: optional(
      typed(moment, 'a time in ISO 8601, or a duration', 'Started since then, or that long ago.'),
    ),
    subjectEntityId: optional(identifier('Only runs about this entity.')),
    limit: optional(typed(z.int().min(1).max(500), 'a whole number from 1 to 500', 'Default: 20.')),
    includeSteps: optional(flag('Gives each run its `steps`.')),
  },
  output: {
    runs: 'The runs, as the API lists them, with the name also as `flowName`.',
    count: 'How many are listed.',
  },
  plan: (
    { automationId, playbookId, status, since, subjectEntityId, limit, includeSteps },
    { startedAt },
  ) =>
    perform(queryRuns, {
      automationId,
      playbookId,
      statuses: status,
      subjectId: subjectEntityId,
      since: since && isoTime(instantOf(since) ?? startedAt - millisecondsOf(since)),
      limit: limit ?? 20,
      includeSteps: includeSteps ?? false,
    }),
  finish: ({ runs }: { runs: JsonObject[] }) =>
    done({ runs: runs.map((run) => ({ ...run, flowName: run.name ?? null })), count: runs.length }),
  mock: () => ({ runs: [] }),
});
