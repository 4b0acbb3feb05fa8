// What a playbook says about the work in its sessions.
import { STAGE_CATEGORIES } from '@playbus/contracts';
import { z } from 'zod';
import { activators } from './triggers';

const text = (max: number): z.ZodString => z.string().min(1).max(max);

export const criterion = z.strictObject({
  key: text(80).regex(/^[a-z0-9][a-z0-9_-]*$/, 'Use lowercase letters, digits, "_" and "-".'),
  statement: text(500),
  required: z.boolean().optional().describe('True by default.'),
  stageKey: text(120).optional(),
  checkKind: z.string().optional(),
  about: z.unknown().optional(),
  outputKey: z.string().optional(),
  check: z.strictObject({
    kind: z.enum(['evidence', 'capability', 'judge', 'human']),
    evidenceKey: text(200).optional(),
    capability: text(200).optional(),
    hint: z.string().max(5000).optional(),
    where: z
      .record(z.string(), z.unknown())
      .optional()
      .describe('For a verb: the values that the record, or the result, must have.'),
    relationType: text(200).optional(),
    input: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("For a capability's verb: its input, which can read `subject`."),
  }),
});

export const expectedOutput = z.strictObject({
  kind: text(200),
  label: text(500),
  icon: z.string().optional(),
  ask: z.unknown().optional(),
  relationToSubject: z.string().optional(),
  optional: z.boolean().optional(),
});

export const stage = z.strictObject({
  key: text(120),
  name: text(200),
  category: z.enum(STAGE_CATEGORIES),
  gate: z
    .strictObject({
      kind: z.enum(['human', 'check', 'awaits']).optional(),
      proposalType: text(200).optional().describe('For awaits: a verb, such as email.send.'),
      approvers: z.array(text(320)).min(1).max(50).optional(),
    })
    .optional()
    .describe(
      'What it takes to enter: a person, the criteria of the stage being left, or an approved action.',
    ),
  onFail: z
    .strictObject({ toStage: text(120) })
    .optional()
    .describe('Where a failed gate leads.'),
  description: z.string().max(5000).optional(),
  goal: z.string().max(5000).optional(),
  position: z.number().optional(),
  indefinite: z.boolean().optional(),
  criteria: z.array(criterion).optional(),
  expectedOutputs: z.array(expectedOutput).optional(),
  suggestedTasks: z.array(z.unknown()).optional(),
  lessons: z.unknown().optional(),
  domain: z.string().optional(),
});

export const subjectProfile = z.strictObject({
  profileSlug: text(200).describe('The kind of entity that its runs are about.'),
  statusProperty: text(200).optional().describe("What workers read as a record's status."),
  activators: activators.optional(),
});

const contractItem = { id: text(200), label: text(200), nodeIds: z.array(z.string()).min(1) };

const dataContract = z.strictObject({
  version: z.literal(1),
  mode: z.enum(['ingest', 'react', 'ingest_and_react']),
  gets: z
    .array(
      z.strictObject({
        ...contractItem,
        origin: z.enum(['external', 'synap', 'schedule', 'manual']),
        event: text(300),
        provider: text(100).optional(),
      }),
    )
    .min(1),
  stores: z.array(z.strictObject({ ...contractItem, resource: text(200) })),
  reacts: z.array(
    z.strictObject({
      ...contractItem,
      kind: z.enum(['synap_write', 'external_write', 'notification', 'agent', 'process']),
      destination: text(200).optional(),
    }),
  ),
});

export const metadata = z
  .looseObject({ dataContract: dataContract.optional(), tags: z.array(z.string()).optional() })
  .describe('Kept as it is. Any key of your own goes here.');
