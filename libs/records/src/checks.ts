import { invalidField, type Limits, nestsDeeperThan, Refusal } from '@playbus/contracts';
import { jsonBytes } from '@playbus/event-store';

// Steps reach the verbs without passing the gateway, so what may be stored is decided here.

const MAX_NAME = 200;

/** For ids, kinds and types, which go into indexes and URLs. */
export function checkName(field: string, name: string | undefined): Refusal | undefined {
  if (name === undefined) return undefined;
  if (name.length <= MAX_NAME && /[^\s.]/.test(name) && !/[\p{Cc}\u2028\u2029]/u.test(name))
    return undefined;
  const message = `${field} must be one line of 1 to ${MAX_NAME} characters, not all spaces or dots.`;
  return invalidField(field, 'invalid_field', message);
}

/** `content` holds the fields that users fill, as they would be after the write. */
export function checkContent(
  noun: string,
  content: object,
  { nesting, eventBytes }: Limits,
): Refusal | undefined {
  for (const [field, value] of Object.entries(content)) {
    if (nestsDeeperThan(value, nesting)) {
      return invalidField(
        field,
        'nested_too_deep',
        `${field} nests more than ${nesting} levels deep (PLAYBUS_MAX_NESTING).`,
      );
    }
  }
  const bytes = jsonBytes(content);
  if (bytes <= eventBytes) return undefined;
  const message = `The ${noun} would hold ${bytes} bytes; the limit is ${eventBytes} (PLAYBUS_MAX_EVENT_BYTES).`;
  return new Refusal('too_large', `${noun}_too_large`, message);
}
