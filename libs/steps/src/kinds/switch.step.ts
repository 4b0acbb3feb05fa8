import { isJsonObject, type Json } from '@playbus/contracts';
import { z } from 'zod';
import { defineStep } from '../define-step';
import { expression } from '../fields/expressions';
import { type Field, missingAs } from '../fields/field';
import { scalar } from '../fields/values';

function caseValues(cases: Json | undefined): string[] {
  const values = Array.isArray(cases)
    ? cases.map((one) => (isJsonObject(one) ? one.value : one))
    : [];
  return values.filter((value) => typeof value !== 'object').map(String);
}

const cases: Field<string[]> = {
  schema: z
    .array(z.union([z.strictObject({ value: scalar, label: z.string().optional() }), scalar]))
    .min(1),
  expects: 'a list of `{value, label}`',
  description: 'Each value is also the name of a handle.',
  required: true,
  compile(written: Json): () => string[] {
    const values = caseValues(written);
    return () => values;
  },
};

export const switchOn = defineStep({
  type: 'switch',
  summary: 'Take the handle of the case that equals a value as text, or else `default`.',
  steers: true,
  fields: {
    expression: missingAs('switch_missing_expression', expression('The value.')),
    cases: missingAs('switch_missing_cases', cases),
  },
  output: { matched: 'The case, or null.', value: 'The value.' },
  handles: (source) => [...new Set([...caseValues(source.cases), 'default'])],
  plan({ expression: value, cases }) {
    const matched = typeof value !== 'object' && cases.includes(`${value}`) ? `${value}` : null;
    return { type: 'done', output: { matched, value }, handle: matched ?? 'default' };
  },
});
