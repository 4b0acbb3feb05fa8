import { isJsonObject, type Json, type JsonObject } from './json';
import { textOf } from './json-readers';
import type { Evidence } from './messages/sessions';
import { formatPath } from './problem';
import { invalidField, type Refusal } from './refusal';

const MAX_KEYS = 200;
const MAX_DETAIL = 20_000;

/** A template gives text, so the two words count as well. */
const VERDICTS = new Map<Json | undefined, boolean>([
  [true, true],
  ['true', true],
  [false, false],
  ['false', false],
]);

function readItem(given: Json): Evidence[string] | string {
  const { passed: verdict, detail = null, ...rest } = isJsonObject(given) ? given : {};
  const passed = VERDICTS.get(verdict);
  if (passed === undefined || Object.keys(rest).length > 0)
    return 'must be {passed, detail?}, where passed is true or false';
  if (detail === null) return { passed };
  const text = textOf(detail);
  return text.length > MAX_DETAIL
    ? `has a detail of over ${MAX_DETAIL} characters`
    : { passed, detail: text };
}

/** Evidence as a request or a step gives it. Nothing else is ever taken for a pass or a failure. */
export function readEvidence(given: JsonObject): Evidence | Refusal {
  const refuse = (path: string, fault: string): Refusal =>
    invalidField(path, 'invalid_evidence', `${path} ${fault}.`);
  const entries = Object.entries(given);
  if (entries.length > MAX_KEYS) return refuse('evidence', `may have ${MAX_KEYS} keys`);
  const read: [string, Evidence[string]][] = [];
  for (const [key, value] of entries) {
    const item = readItem(value);
    if (typeof item === 'string') return refuse(formatPath(['evidence', key]), item);
    read.push([key, item]);
  }
  return Object.fromEntries(read);
}
