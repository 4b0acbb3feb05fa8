import type { Json } from '../json';
import { defineVerb } from '../request';

export interface EventWait {
  pattern: string;
  /** A closed filter tree of `@playbus/expressions`, over the event's data. */
  where?: Json;
  /** ISO 8601. An event logged at or after this instant counts, even if that was before now. */
  since: string;
  /** ISO 8601. The step times out by itself then, so the wait can be forgotten. */
  until?: string;
}

/**
 * Registers a wait. The first matching event reaches the step as a signal, with the value
 * `{eventType, subjectId, data, userId, timestamp}`.
 */
export const awaitEvent = defineVerb<EventWait, null>('triggering', 'event.await', 'read');
