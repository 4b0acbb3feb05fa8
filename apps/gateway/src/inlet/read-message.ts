import { isJsonObject, type Limits, nestsDeeperThan, Refusal } from '@playbus/contracts';
import { readBody, tooDeep } from '../edge/body';
import { isCloudMessage, readCloudMessage } from '../events/cloud-message';
import type { OutsideEvent } from '../events/event.dto';
import { readEvents } from '../events/read-events';

export const ID_HEADER = 'nats-msg-id';

export interface InletMessage {
  /** What follows the inlet's prefix in the subject. */
  type: string;
  /** By their names in lower case. */
  headers: Record<string, string>;
  bytes: Buffer;
}

/** A message holds an event's data, or CloudEvents. Both get the checks of `POST /events`. */
export function readMessage(
  { type, headers, bytes }: InletMessage,
  limits: Limits,
): OutsideEvent[] | Refusal {
  if (isCloudMessage(headers)) return readCloudMessage(headers, bytes, limits);
  const data = readBody(bytes, limits);
  if (data instanceof Refusal) return data;
  // In structured mode, the binding for NATS needs no header.
  if (isJsonObject(data) && data.specversion !== undefined)
    return readEvents(data, bytes.length, limits, true);
  if (nestsDeeperThan(data, limits.nesting)) return tooDeep(limits);
  const event = { id: headers[ID_HEADER], type, subjectId: headers['playbus-subject-id'], data };
  return readEvents(event, bytes.length, limits);
}
