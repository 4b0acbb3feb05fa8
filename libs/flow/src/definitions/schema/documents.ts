// The one shape of each kind of definition, in a request's body and in a file.
import { DEFINITION_STATUSES, type DefinitionKind } from '@playbus/contracts';
import { z } from 'zod';
import { agentFields, guidelineFields } from './agents';
import { capabilityFields } from './capabilities';
import { guardrails } from './guardrails';
import { constantValues, param, variables } from './inputs';
import { activators, bindingFields, playbookSchedule, triggerFields } from './triggers';
import { criterion, expectedOutput, metadata, stage, subjectProfile } from './work';

const identity = {
  name: z
    .string()
    .max(500)
    .regex(/\S/, 'A name cannot be blank.')
    .describe(
      "Unique for its kind, whatever the letter case. In a file, it defaults to the file's name.",
    ),
  slug: z
    .string()
    .max(200)
    .regex(/^[\w.~-]+$/, 'Use letters, digits, "_", ".", "~" and "-".')
    .describe('Identifies it even when the name changes.'),
  description: z.string().max(10_000),
  status: z.enum(DEFINITION_STATUSES),
  metadata,
};

/** What cannot be run is either in use or not. */
const passive = { ...identity, status: z.enum(['active', 'archived']) };

const message = {
  subject: z.string().optional(),
  body: z.string().min(1),
};

// The compilers check what is inside these two, since they know the kinds of step.
export const graph = z.looseObject({}).describe('Nodes, and the edges between them.');
export const steps = z.array(z.unknown()).describe('Steps, from first to last.');

const runnable = {
  ...identity,
  objective: z.string().max(5000).describe('Why it exists.'),
  ...triggerFields,
  flowDefinition: graph,
  steps,
  variables,
  templates: z.record(z.string(), z.strictObject(message)),
  scope: z.enum(['app_wide', 'personal', 'session']),
  guardrails,
};

const automation = z.strictObject({ ...runnable, flow: graph, ...bindingFields }).partial();

const playbook = z
  .strictObject({
    ...runnable,
    goalTemplate: z.string().min(1).max(5000).describe('The goal, with each param as {name}.'),
    params: z.array(param),
    subjectProfile,
    activators,
    schedule: playbookSchedule,
    stages: z.array(stage).max(200),
    criteria: z.array(criterion).max(200),
    expectedOutputs: z.array(expectedOutput),
    executor: z.enum(['is-agent', 'external-agent', 'hybrid']),
  })
  .partial();

const template = z.strictObject(passive).partial().extend(message);

const constants = z.strictObject(passive).partial().extend({ values: constantValues });

const capability = z.strictObject({ ...passive, ...capabilityFields }).partial();

const agent = z.strictObject({ ...identity, ...agentFields }).partial();

const guideline = z.strictObject(passive).partial().extend(guidelineFields);

export const DOCUMENT_SCHEMAS = {
  automation,
  playbook,
  template,
  constants,
  capability,
  agent,
  guideline,
} satisfies Record<DefinitionKind, z.ZodObject>;

/** The fields of any kind of document. */
export type Fields = Partial<
  z.infer<typeof automation> &
    z.infer<typeof playbook> &
    Omit<z.infer<typeof agent>, 'status' | 'verbs' | 'schedule'> &
    Omit<
      z.infer<typeof capability> &
        z.infer<typeof guideline> &
        z.infer<typeof template> &
        z.infer<typeof constants>,
      'status'
    >
>;
