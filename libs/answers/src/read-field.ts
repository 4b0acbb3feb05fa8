import { type Json, storableText } from '@playbus/contracts';
import type { Declaration, Field, FieldType, Moment, Outcome, Reading } from './declaration';
import { fits, patternProblem } from './pattern';
import { readBoolean } from './types/boolean';
import { readChoice } from './types/choice';
import { readCode } from './types/code';
import { readDate, readDatetime } from './types/date';
import { readEmail } from './types/email';
import { readNumber } from './types/number';

type Reader = (text: string, declaration: Declaration, moment: Moment) => Outcome;

/** The longest answer that is searched for a value, or matched against a pattern. */
const MAX_LENGTH = 1000;

/** The types without a reader take text as it is typed. */
const READERS: Partial<Record<FieldType, Reader>> = {
  boolean: readBoolean,
  choice: readChoice,
  code: readCode,
  date: readDate,
  datetime: readDatetime,
  email: readEmail,
  entity: (value) => (value ? { value } : { problem: "Give an entity's id." }),
  number: readNumber,
};

function read(field: Field, given: Json, moment: Moment): Outcome {
  const { type = 'any', pattern } = field;
  if (type === 'any' && !pattern && typeof given !== 'string') return { value: given };
  if (typeof given === 'object') return { problem: 'Give one value, not a list or an object.' };
  const text = storableText(String(given));
  const reader = READERS[type];
  if ((reader || pattern) && text.length > MAX_LENGTH) {
    return { problem: `That is too long. The limit is ${MAX_LENGTH} characters.` };
  }
  const unusable = pattern && patternProblem(pattern);
  if (unusable) return { problem: unusable };
  const isNumber = type === 'number' && (typeof given === 'number' || typeof given === 'bigint');
  const outcome = isNumber
    ? { value: given }
    : (reader?.(text.trim(), field, moment) ?? { value: text });
  if ('value' in outcome && pattern && !fits(pattern, String(outcome.value))) {
    return { problem: `Give an answer that fits the pattern ${pattern}` };
  }
  return outcome;
}

/** Reads a value of any type but `document`. */
export function readField(field: Field, given: Json, moment: Moment): Reading {
  const outcome = read(field, given, moment);
  if ('value' in outcome) return outcome;
  const { problem, detail } = outcome;
  return { problem: detail && !field.secure ? `${problem} ${detail}` : problem };
}
