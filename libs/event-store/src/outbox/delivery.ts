import { type Consumer, type LoggedEvent, parseJson } from '@playbus/contracts';
import type { Batch, Placement } from '../append/append-batch';

/**
 * Announces an outbox entry on the bus. `events` saves the consumer a read; without it, the
 * entry travels by reference. It never throws: the entry is there for whatever goes wrong.
 */
export type Publish = (consumer: Consumer, entryId: string, events?: string) => void;

export function encodeDelivery(batch: Batch, placement: Placement, consumer: Consumer): string {
  const encoded = batch.routes.get(consumer)?.map((index) => {
    const event = batch.events[index] as Batch['events'][number];
    const data = event.data && `"data":${event.data},`;
    const detail =
      event.detail && event.deliverTo?.includes(consumer) ? `"detail":${event.detail},` : '';
    const triggerSet = placement.triggerSets[event.workspaceId];
    return `{"position":${placement.positions[index]},"triggerSet":${triggerSet},${data}${detail}${event.envelope.slice(1)}`;
  });
  return `[${encoded?.join()}]`;
}

export function decodeDelivery(events: string): LoggedEvent[] {
  return parseJson(events) as unknown as LoggedEvent[];
}
