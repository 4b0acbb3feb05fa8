import { TIERS } from '@playbus/contracts';
import { z } from 'zod';

const rate = z.string().meta({ examples: ['10/day', '1/2_weeks'] });

export const guardrails = z
  .strictObject({
    risk_tier: z.enum(TIERS).describe('Tightens the tier of its writes and outside calls.'),
    rate_limit_per_user: rate.describe('The most drafts and sends that one user owns.'),
    rate_limit_per_recipient: rate.describe('The most drafts and sends to one recipient.'),
    allowed_recipients: z
      .array(z.string().max(320))
      .max(1000)
      .describe('Domains, addresses, phone prefixes and #channels. Nobody else is written to.'),
    exclude_recipients_in: z
      .array(z.string().regex(/\S/, 'Name a kind of entity.').max(200))
      .max(20)
      .describe('Kinds of entity whose email and phone are never written to.'),
    undo_window: z.string().describe('How long its actions can be undone, such as 24h.'),
    scope: z.enum(['app_wide', 'personal']),
    max_records_per_call: z.int().min(1).describe('The most records in one update_records.'),
    max_steps: z.int().min(1).describe('The most actions in one run.'),
    max_recursion: z.int().min(1).describe('The most runs in a row, each set off by the last.'),
  })
  .partial();
