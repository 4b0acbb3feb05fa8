import { stringifyJson } from '@playbus/contracts';

/** A value's size as it is stored and sent, which is what the limits count. */
export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(stringifyJson(value));
}
