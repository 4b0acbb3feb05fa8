import {
  formatPath,
  invalid,
  isJsonObject,
  type Limits,
  type Problem,
  Refusal,
} from '@playbus/contracts';
import { jsonBytes } from '@playbus/event-store';
import { checkEventType } from '@playbus/triggers';
import { readDto } from '../edge/validation';
import { fromCloudEvent } from './cloud-event';
import { EventDto, type OutsideEvent } from './event.dto';

/**
 * Reads one event or a batch, whichever way it came. One bad event refuses them all, so that none
 * is half taken. Unless all are declared as CloudEvents, those with a `specversion` are.
 */
export function readEvents(
  body: unknown,
  bodyBytes: number,
  limits: Limits,
  areCloudEvents = false,
): OutsideEvent[] | Refusal {
  const isBatch = Array.isArray(body);
  const given: unknown[] = isBatch ? body : [body];
  if (given.length > limits.batchEvents) {
    const message = `A batch may hold ${limits.batchEvents} events (PLAYBUS_MAX_BATCH_EVENTS); this one has ${given.length}.`;
    return new Refusal('too_large', 'batch_too_large', message);
  }
  const isTooLarge = (event: unknown): boolean => jsonBytes(event) > limits.eventBytes;
  const tooLarge = bodyBytes <= limits.eventBytes ? -1 : given.findIndex(isTooLarge);
  if (tooLarge !== -1) {
    const which = isBatch ? `Event [${tooLarge}]` : 'The event';
    const message = `${which} is over the limit of ${limits.eventBytes} bytes (PLAYBUS_MAX_EVENT_BYTES).`;
    return new Refusal('too_large', 'event_too_large', message);
  }
  const problems: Problem[] = [];
  const events = given.map((item, index) => {
    const at = isBatch ? [index] : [];
    const known = problems.length;
    const isCloudEvent = isJsonObject(item) && (areCloudEvents || item.specversion !== undefined);
    const cloud = isCloudEvent ? fromCloudEvent(item, limits, problems, at) : undefined;
    if (problems.length > known) return new EventDto();
    const event: OutsideEvent = readDto(EventDto, cloud?.fields ?? item, problems, at);
    if (cloud) event.attributes = cloud.attributes;
    const message = problems.length === known && checkEventType(event.type);
    if (message) {
      problems.push({
        severity: 'error',
        code: 'invalid_event_type',
        message,
        path: formatPath([...at, 'type']),
      });
    }
    return event;
  });
  return problems.length > 0 ? invalid('invalid_request', problems) : events;
}
