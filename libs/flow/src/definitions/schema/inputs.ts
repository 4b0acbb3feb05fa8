import { z } from 'zod';

const inputName = z
  .string()
  .max(100)
  .regex(/^[\p{L}_][\p{L}\p{N}_-]*$/u, 'Use letters, digits, "_" and "-", with no digit first.');

const inputFields = {
  label: z.string().max(500).optional(),
  description: z.string().max(5000).optional(),
  options: z
    .array(z.union([z.string(), z.number()]))
    .min(1)
    .optional()
    .describe('The values that a choice can have.'),
  default: z.unknown().optional(),
  required: z.boolean().optional().describe('A run cannot start without it.'),
};

export const param = z.strictObject({
  name: inputName,
  type: z.enum(['text', 'number', 'entity', 'choice', 'boolean']).optional(),
  ...inputFields,
});

const FIELD_TYPES = [
  'text',
  'email',
  'number',
  'boolean',
  'date',
  'datetime',
  'code',
  'choice',
  'custom',
  'any',
] as const;

const pattern = z
  .string()
  .max(500)
  .optional()
  .describe('A regular expression for the whole value.');

const field = z.strictObject({
  type: z.enum(FIELD_TYPES).optional(),
  pattern,
  label: inputFields.label.describe('What the document calls it, if not by its name.'),
  description: inputFields.description,
  options: inputFields.options,
  required: z.boolean().optional().describe('Unless false, it is asked for when it is missing.'),
});

const variable = z.strictObject({
  type: z.enum([...FIELD_TYPES, 'document']).optional(),
  pattern,
  fields: z.record(inputName, field).optional().describe('What is read from a document.'),
  secure: z
    .boolean()
    .optional()
    .describe('It is typed hidden, stored encrypted, and can only be sent.'),
  ...inputFields,
});

export const variables = z.record(inputName, variable);

export const constantValues = z.record(inputName, z.unknown());
