import { z } from 'zod';

const eventPattern = z
  .string()
  .describe('An event type. `*` is one segment and, as the last segment, all that follows.');

const filters = z
  .record(z.string(), z.unknown())
  .describe("Paths in the event's data, each with a value or $eq $ne $in $gt $gte $lt $lte.");

const triggerType = z.enum(['event', 'manual']);

const triggerConfig = z.strictObject({
  eventPattern: eventPattern.optional(),
  filters: filters.optional(),
});

export const trigger = z.discriminatedUnion('type', [
  z
    .strictObject({
      type: z.literal('event'),
      event: eventPattern.optional(),
      eventPattern: eventPattern.optional(),
      event_name: eventPattern.optional(),
      filters: filters.optional(),
    })
    .describe('Starts a run for each matching event. Name it under one of the three keys.'),
  z.strictObject({ type: z.literal('manual') }).describe('Started by hand, or by another flow.'),
  z
    .strictObject({
      type: z.literal('user_triggered'),
      button_label: z.string().min(1).max(200).optional(),
      surfaces: z.array(z.string().min(1).max(200)).optional(),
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

/** Finqu's way to say "on this event, run that playbook". */
export const bindingFields = {
  action: z.literal('run_playbook'),
  event: eventPattern,
  target_playbook: z.string().min(1).describe('The slug, name or id of the playbook to run.'),
};
