import { addressQuestion, type JsonObject } from '@playbus/contracts';
import { z } from 'zod';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional, spoken } from '../fields/field';
import { duration, millisecondsOf } from '../fields/time';
import { user } from '../fields/user';
import { text, typed } from '../fields/values';

const someOptions = z.array(z.union([z.string().regex(/\S/), z.number()])).min(1);

export const askHuman = defineStep({
  type: 'ask_human',
  summary: "Put a question in a user's inbox, and wait for the answer.",
  fields: {
    user_id: optional(
      user(
        'An id, a handle, an email address, or a constant that holds one. Default: whoever started or owns the run.',
      ),
    ),
    question: spoken(text('What to ask.')),
    options: optional(
      typed(someOptions, 'a list of texts or numbers', 'The answer must be one of these.'),
    ),
    timeout: optional(
      duration('How long to wait. The flow then goes on without an answer. Default: for ever.'),
    ),
  },
  aliases: { user: 'user_id', recipient: 'user_id' },
  output: {
    answer: 'The option that was chosen, or the text. Null after the timeout.',
    by: 'The id of the user who answered, or null.',
    response_ms: 'How long the answer took, in milliseconds, or null.',
    timed_out: 'Whether the answer failed to come.',
  },
  performs: addressQuestion,
  plan: ({ user_id, question, options }, { userId = '' }) =>
    perform(addressQuestion, { user: user_id ?? userId, question, options }),
  finish: ({ userId }: { userId: string }, { question, options, timeout }, { startedAt }) => ({
    type: 'ask',
    asking: { text: question, userId, type: options ? 'choice' : 'any', options },
    until: timeout === undefined ? undefined : startedAt + millisecondsOf(timeout),
  }),
  signal: (given) => done({ ...(given as JsonObject), timed_out: false }),
  expire: () => done({ answer: null, by: null, response_ms: null, timed_out: true }),
  mock: () => ({ userId: 'mock' }),
});
