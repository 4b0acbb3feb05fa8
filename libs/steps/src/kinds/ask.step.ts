import type { Asking, Json } from '@playbus/contracts';
import { z } from 'zod';
import { type Decision, done, fail, skip } from '../decision';
import { defineStep } from '../define-step';
import { type Field, optional, spoken } from '../fields/field';
import { flag, text } from '../fields/values';

/** What the compiler adds to the input: the variable's declaration, and its value if it has one. */
type Variable = { expects: Pick<Asking, 'type' | 'options' | 'secure'>; known?: Json };

const into: Field<string> = {
  schema: z.string(),
  expects: 'the name of a variable',
  description: 'The variable to fill. An answer must fit its declared type.',
  required: true,
  compile: (name) => () => name as string,
};

export const ask = defineStep({
  type: 'ask',
  summary: 'Ask whoever started or owns the run for the value of a variable, and wait for it.',
  keyword: 'ask',
  steers: true,
  fields: {
    question: spoken(text('What to ask.')),
    into,
    always: optional(flag('Ask even if the variable has a value. Default: false.')),
  },
  output: {
    answer: "The variable's value.",
    by: 'The id of the user who answered, or null if the question was skipped.',
  },
  fills: (source) => (typeof source.into === 'string' ? [source.into] : []),
  plan(input, { userId }): Decision {
    const { question, into: variable, always, expects, known } = input as typeof input & Variable;
    if (known !== undefined && !always) return skip({ answer: known, by: null });
    if (userId === undefined) return fail('nobody_to_ask', 'This run has no user to ask.');
    return { type: 'ask', asking: { text: question, userId, variable, ...expects } };
  },
  signal(given, input) {
    const { answer, by } = given as { answer: Json; by: string };
    return { ...done({ answer, by }), variables: { [input.into]: answer } };
  },
});
