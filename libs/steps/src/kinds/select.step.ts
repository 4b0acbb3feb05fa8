import type { Json } from '@playbus/contracts';
import { parseExpression } from '@playbus/expressions';
import { z } from 'zod';
import { done } from '../decision';
import { defineStep } from '../define-step';
import { expression } from '../fields/expressions';
import type { Field, Reader, Render } from '../fields/field';
import { value, wrongType } from '../fields/values';

const when: Field<boolean> = {
  schema: z.union([z.string().regex(/\S/), z.boolean(), z.literal([0, 1])]),
  expects: 'true, false, 1 or 0, or an expression that gives one of them',
  description: 'Which value to take.',
  required: true,
  compile(written: Json, reader: Reader): Render<boolean> {
    const render = expression('', parseExpression).compile(String(written), reader);
    return (scope, earlier) => {
      const given = render(scope, earlier);
      if (typeof given === 'boolean' || given === 0 || given === 1) return Boolean(given);
      throw wrongType(reader, 'true, false, 1 or 0', given);
    };
  },
};

/** The other side is not rendered: it may well read a step that did not run. */
function side(wanted: boolean): Field<Json | undefined> {
  const field = value(`The value when it is ${wanted}.`);
  return {
    ...field,
    compile(written: Json, reader: Reader): Render<Json | undefined> {
      const render = field.compile(written, reader);
      return (scope, earlier) => (earlier.when === wanted ? render(scope, earlier) : undefined);
    },
  };
}

export const select = defineStep({
  type: 'select',
  summary: 'Choose between two values. Only the chosen one is read.',
  fields: { when, ifTrue: side(true), ifFalse: side(false) },
  output: { value: 'The chosen value.' },
  plan: ({ when, ifTrue, ifFalse }) => done({ value: (when ? ifTrue : ifFalse) ?? null }),
});
