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

const variable = z.strictObject({
  type: z
    .enum([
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
    ])
    .optional(),
  pattern: z.string().max(500).optional().describe('A regular expression for the whole value.'),
  secure: z.literal(false).optional(),
  ...inputFields,
});

export const variables = z.record(inputName, variable);

export const constantValues = z.record(inputName, z.unknown());
