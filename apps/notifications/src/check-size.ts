import { Refusal, stringifyJson } from '@playbus/contracts';

/** A page of 500 messages is read at once, so each has to be far smaller than an event may be. */
const MAX_BYTES = 64 * 1024;

export function checkSize(noun: string, content: object): Refusal | undefined {
  const bytes = Buffer.byteLength(stringifyJson(content));
  if (bytes <= MAX_BYTES) return undefined;
  const message = `The ${noun} holds ${bytes} bytes; the limit is ${MAX_BYTES}.`;
  return new Refusal('too_large', `${noun}_too_large`, message);
}
