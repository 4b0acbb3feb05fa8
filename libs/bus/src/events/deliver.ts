import type { Logger } from '@nestjs/common';
import type { LoggedEvent } from '@playbus/contracts';
import { isOutage, type Outbox } from '@playbus/event-store';

export type BatchHandler = (events: LoggedEvent[]) => Promise<unknown>;

/**
 * Hands an outbox entry's events to their handler and settles the entry. If the batch fails, each
 * event is tried alone, so that a bad one holds up no other. An outage is nobody's fault: it
 * throws, and leaves the entry to fall due again.
 */
export async function deliver(
  outbox: Outbox,
  { entryId, events }: { entryId: string; events: LoggedEvent[] },
  handle: BatchHandler,
  logger: Logger,
): Promise<void> {
  const attempt = async (batch: LoggedEvent[]): Promise<void> => {
    try {
      await handle(batch);
    } catch (error) {
      if (isOutage(error)) throw error;
      const [only] = batch;
      if (!only || batch.length > 1)
        return void (await Promise.all(batch.map((one) => attempt([one]))));
      logger.error(error, `${outbox.consumer} failed on an event of type ${only.type}`);
      await outbox.postpone(entryId, only, (error as Error).message);
    }
  };
  if (events.length === 0) return;
  await attempt(events);
  await outbox.settle(entryId);
}
