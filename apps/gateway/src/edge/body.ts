import { type Json, type Limits, nestsDeeperThan, parseJson, Refusal } from '@playbus/contracts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function tooDeep({ nesting }: Limits): Refusal {
  const message = `The body nests more than ${nesting} levels deep (PLAYBUS_MAX_NESTING).`;
  return new Refusal('invalid', 'nested_too_deep', message);
}

/** Reads a request's body as JSON. An empty one is no body. */
export function readBody(bytes: Buffer, limits: Limits): Json | Refusal | undefined {
  if (bytes.length === 0) return undefined;
  try {
    const body = parseJson(utf8.decode(bytes));
    // The limit is on users' data, which starts below the request's own fields.
    return nestsDeeperThan(body, limits.nesting + (Array.isArray(body) ? 2 : 1))
      ? tooDeep(limits)
      : body;
  } catch (error) {
    if (error instanceof RangeError) return tooDeep(limits);
    // The parser quotes the body around a token that it does not expect, which may be a secure value.
    const { message } = error as Error;
    const reason = message.endsWith('is not valid JSON')
      ? 'it has a stray character, or text without double quotes'
      : message;
    return new Refusal('invalid', 'invalid_json', `The body is not JSON: ${reason}.`);
  }
}
