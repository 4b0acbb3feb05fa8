import { DATA_CHANGES, WORKER_MODES } from '@playbus/contracts';
import { z } from 'zod';

const name = z.string().max(200).regex(/\S/, 'It cannot be blank.');

const eventPattern = z
  .string()
  .describe('An event type. `*` is one segment and, as the last segment, all that follows.');

const filters = z
  .record(z.string(), z.unknown())
  .describe("Paths in the event's data, each with a value or $eq $ne $in $gt $gte $lt $lte.");

const count = z.int().min(1).max(1_000_000);
const duration = z.string().meta({ examples: ['30s', '5m', '1d'] });
const key = z
  .string()
  .max(1000)
  .optional()
  .describe('An expression over `trigger`. Each of its values has a limit of its own.');

/** What any trigger that fires by itself may say. */
const unattended = z
  .strictObject({
    params: z.record(z.string(), z.unknown()).describe('Starting values for its runs.'),
    concurrency: z
      .union([z.strictObject({ limit: count, key }), count])
      .describe('The most runs under way at once. The rest wait their turn.'),
    debounce: z
      .union([z.strictObject({ period: duration, timeout: duration.optional(), key }), duration])
      .describe('One run for a burst of events, once none has come for the period.'),
    throttle: z
      .union([
        z.strictObject({
          limit: count,
          period: duration,
          key,
          excess: z.enum(['defer', 'skip']).optional(),
        }),
        z.string().meta({ examples: ['10/hour'] }),
      ])
      .describe('The most starts in any period. The rest are deferred, or skipped.'),
    maxRunsPerDay: count.describe('The most starts in any 24 hours. The rest are skipped.'),
  })
  .partial();

const cron = z.string().max(200).describe('Minute, hour, day of month, month and day of week.');

const timing = z
  .strictObject({
    timezone: name.describe('An IANA zone, or {{ user.timezone }}. UTC by default.'),
    catch_up: z
      .enum(['none', 'latest', 'all'])
      .describe('Which ticks still run after Playbus was down. `latest` by default.'),
    overlap: z
      .enum(['allow', 'skip', 'queue'])
      .describe('What a tick does while the last run is under way. `allow` by default.'),
  })
  .partial();

const change = z.enum(DATA_CHANGES);

const triggerType = z.enum(['event', 'cron', 'webhook', 'manual']);

const triggerConfig = z
  .strictObject({
    eventPattern,
    filters,
    relationType: name.describe('The same as in filters.'),
    toStage: name.describe('The same as in filters.'),
    expression: cron,
    ...timing.shape,
    webhookSource: z.union([z.strictObject({ name }), name]),
    webhookSubscriptionId: name.describe("A webhook source's id."),
    event: name.describe("The provider's name for what happened."),
    ...unattended.shape,
  })
  .partial();

export const trigger = z.discriminatedUnion('type', [
  z
    .strictObject({
      type: z.literal('event'),
      event: eventPattern.optional(),
      eventPattern: eventPattern.optional(),
      event_name: eventPattern.optional(),
      filters: filters.optional(),
      ...unattended.shape,
    })
    .describe('Starts a run for each matching event. Name it under one of the three keys.'),
  z
    .strictObject({ type: z.literal('schedule'), cron, ...timing.shape, ...unattended.shape })
    .describe('Starts a run at each tick.'),
  z
    .strictObject({
      type: z.literal('cron'),
      expression: cron,
      ...timing.shape,
      ...unattended.shape,
    })
    .describe("A schedule, in Synap's words."),
  z
    .strictObject({
      type: z.literal('data_change'),
      collection: name.describe('A kind of entity, singular or plural.'),
      on: z
        .union([z.array(change).min(1), change])
        .optional()
        .describe('By default, create and update.'),
      where: z
        .string()
        .max(10_000)
        .optional()
        .describe("A condition on the record. It may use changed('field'), new. and old."),
      every: z
        .boolean()
        .optional()
        .describe('Fire on each update that matches, not only when the record starts to.'),
      ...unattended.shape,
    })
    .describe('Starts a run when an entity is created, updated or deleted.'),
  z
    .strictObject({
      type: z.literal('webhook'),
      source: name.describe("A webhook source's name."),
      event: z
        .union([name, z.array(name).min(1).max(100)])
        .optional()
        .describe("The provider's name for what happened. By default, anything."),
      filters: filters.optional(),
      secret: z.string().optional().describe("Not used: the source's secret is what is checked."),
      ...unattended.shape,
    })
    .describe('Starts a run for each delivery that a webhook source accepts.'),
  z.strictObject({ type: z.literal('manual') }).describe('Started by hand, or by another flow.'),
  z
    .strictObject({
      type: z.literal('user_triggered'),
      button_label: z.string().min(1).max(200).optional(),
      surfaces: z.array(z.string().min(1).max(200)).optional(),
      collection: name.optional().describe('The kind of entity that the button is for.'),
    })
    .describe('Started by hand, with the label and places of its button.'),
]);

export const triggerFields = {
  trigger: z
    .union([trigger, triggerType])
    .describe('What starts it. A bare type takes its settings from triggerConfig.'),
  triggers: z.array(trigger).max(100),
  triggerType,
  triggerConfig,
};

/** Synap's schedule on a playbook, beside whatever triggers it lists. */
export const playbookSchedule = z.union([
  z.strictObject({ cron, enabled: z.boolean().optional(), ...timing.shape, ...unattended.shape }),
  cron,
]);

export const activators = z
  .array(
    z.strictObject({
      on: z.enum(['created', 'enters_status', 'count', 'schedule', 'manual']),
      status: name.optional().describe('For enters_status and count.'),
      min: count.optional().describe('For count: how many records are enough. 1 by default.'),
      cron: cron.optional(),
      timezone: timing.shape.timezone,
      size: z.enum(['per_thing', 'per_moment']).optional(),
      mode: z.enum(WORKER_MODES).optional().describe('`propose`, the default, asks first.'),
      enabled: z.boolean().optional(),
      maxPendingApprovals: count.optional().describe('20 by default.'),
      unless: z.strictObject({ property: name, present: z.literal(true) }).optional(),
      only: z
        .strictObject({
          property: name,
          in: z.array(z.union([z.string(), z.number(), z.boolean()])).min(1),
        })
        .optional(),
      params: unattended.shape.params,
    }),
  )
  .max(12)
  .describe("Synap's workers: what starts the playbook by itself.");

export type Spelt = z.infer<typeof trigger>;
export type Unattended = z.infer<typeof unattended>;
export type Timing = z.infer<typeof timing>;
export type Activator = z.infer<typeof activators>[number];

/** Finqu's way to say "on this event, run that playbook". */
export const bindingFields = {
  action: z.literal('run_playbook'),
  event: eventPattern,
  target_playbook: z.string().min(1).describe('The slug, name or id of the playbook to run.'),
};
