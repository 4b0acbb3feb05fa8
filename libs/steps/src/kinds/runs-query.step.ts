import { type JsonObject, queryRuns, RUN_STATUSES } from '@playbus/contracts';
import { z } from 'zod';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { moment, timeAgo } from '../fields/time';
import { anyOf, flag, identifier, typed } from '../fields/values';

export const runsQuery = defineStep({
  type: 'runs_query',
  summary: 'List other runs, the newest first.',
  fields: {
    automationId: optional(identifier('Only runs of this automation.')),
    playbookId: optional(identifier('Only runs of this playbook.')),
    status: optional(anyOf(RUN_STATUSES)),
    since: optional(moment('Started since then, or that long ago.')),
    subjectEntityId: optional(identifier('Only runs about this entity.')),
    limit: optional(typed(z.int().min(1).max(500), 'a whole number from 1 to 500', 'Default: 20.')),
    includeSteps: optional(flag('Gives each run its `steps`.')),
  },
  output: {
    runs: 'The runs, as the API lists them, with the name also as `flowName`.',
    count: 'How many are listed.',
  },
  performs: queryRuns,
  plan: (
    { automationId, playbookId, status, since, subjectEntityId, limit, includeSteps },
    { startedAt },
  ) =>
    perform(queryRuns, {
      automationId,
      playbookId,
      statuses: status,
      subjectId: subjectEntityId,
      since: since && timeAgo(since, startedAt),
      limit: limit ?? 20,
      includeSteps: includeSteps ?? false,
    }),
  finish: ({ runs }: { runs: JsonObject[] }) =>
    done({ runs: runs.map((run) => ({ ...run, flowName: run.name ?? null })), count: runs.length }),
  mock: () => ({ runs: [] }),
});
