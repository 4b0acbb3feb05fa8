import { type JsonObject, PROPOSAL_STATUSES, queryProposals } from '@playbus/contracts';
import { z } from 'zod';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { moment, timeAgo } from '../fields/time';
import { anyOf, identifier, names, typed } from '../fields/values';

export const proposalsQuery = defineStep({
  type: 'proposals_query',
  summary: "List the proposals that the run's user may see, the newest first.",
  fields: {
    status: optional(anyOf(PROPOSAL_STATUSES)),
    targetType: optional(identifier("The verb's subject: `entity` for `entity.update`.")),
    changeType: optional(identifier("The verb's action: `update` for `entity.update`.")),
    proposalIds: optional(names('Only these.')),
    runId: optional(identifier('Only those of this run.')),
    since: optional(moment('Filed since then, or that long ago.')),
    limit: optional(typed(z.int().min(1).max(500), 'a whole number from 1 to 500', 'Default: 20.')),
  },
  aliases: { correlationId: 'runId' },
  unsupported: ['sessionId'],
  output: { proposals: 'The proposals.', count: 'How many are listed.' },
  performs: queryProposals,
  plan: ({ status, targetType, changeType, proposalIds, runId, since, limit }, { startedAt }) =>
    perform(queryProposals, {
      statuses: status,
      targetType,
      changeType,
      ids: proposalIds,
      runId,
      since: since && timeAgo(since, startedAt),
      limit: limit ?? 20,
    }),
  finish: ({ proposals }: { proposals: JsonObject[] }) =>
    done({ proposals, count: proposals.length }),
  mock: () => ({ proposals: [] }),
});
