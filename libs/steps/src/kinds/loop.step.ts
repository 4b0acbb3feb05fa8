import type { Json } from '@playbus/contracts';
import { z } from 'zod';
import { defineStep } from '../define-step';
import { expression } from '../fields/expressions';
import { type Field, missingAs, optional, type Reader, type Render } from '../fields/field';
import { value, wrongType } from '../fields/values';

const MAX_CONCURRENCY = 50;

const items: Field<Json[]> = {
  schema: z.union([z.string().regex(/\S/), z.array(z.unknown())]),
  expects: 'a list, or an expression that gives one',
  description: 'The items.',
  required: true,
  compile(written: Json, reader: Reader): Render<Json[]> {
    const render = (Array.isArray(written) ? value('') : expression('')).compile(written, reader);
    return (scope, earlier) => {
      const list = render(scope, earlier);
      if (!Array.isArray(list)) throw wrongType(reader, 'a list', list);
      return list;
    };
  },
};

/** The compiler reads these, so they cannot wait for a value at run time. */
function setting(schema: z.ZodType, expects: string, description: string): Field<undefined> {
  return { schema, expects, description, required: false, compile: () => () => undefined };
}

export const loop = defineStep({
  type: 'loop',
  summary: 'Run a body of steps for each item of a list.',
  keyword: 'each',
  steers: true,
  fields: {
    iteratorExpression: missingAs('loop_missing_iterator', items),
    itemVariable: optional(
      setting(
        z.string().regex(/^[^\s\d.{}[\]][^\s.{}[\]]*$/),
        'a name',
        'A name for the item, beside `loop.item`.',
      ),
    ),
    concurrency: optional(
      setting(
        z.int().min(1).max(MAX_CONCURRENCY),
        `a whole number from 1 to ${MAX_CONCURRENCY}`,
        'How many items may be under way at once. Default: 1.',
      ),
    ),
  },
  aliases: { as: 'itemVariable' },
  output: {
    status: '`completed`, or `empty_collection`.',
    itemCount: 'How many items there were.',
    bodyNodeCount: 'How many steps the body has.',
    results: '`{iteration, nodeId, output}` for each step that ran, in the order of the items.',
  },
  plan: ({ iteratorExpression }) => ({ type: 'repeat', items: iteratorExpression }),
  gather: (finished, bodyNodeCount) => ({
    status: finished.length > 0 ? 'completed' : 'empty_collection',
    itemCount: finished.length,
    bodyNodeCount,
    results: finished.flat(),
  }),
});
