import { isJsonObject } from '@playbus/contracts';
import type { Decision } from '../decision';
import { defineStep } from '../define-step';
import { optional, spoken } from '../fields/field';
import { value } from '../fields/values';

export const end = defineStep({
  type: 'end',
  summary: 'Complete the whole run, also from inside a loop.',
  keyword: 'end',
  steers: true,
  fields: {
    result: optional(
      spoken(
        value(
          "Text becomes the run's `message`. An object is what a parent run gets as `lastStepOutput`.",
        ),
      ),
    ),
  },
  aliases: { message: 'result' },
  plan({ result = null }): Decision {
    if (isJsonObject(result) || Array.isArray(result))
      return { type: 'done', output: result, ends: true };
    if (result === null || result === true) return { type: 'done', output: {}, ends: true };
    return { type: 'done', output: { message: result }, message: `${result}`, ends: true };
  },
});
