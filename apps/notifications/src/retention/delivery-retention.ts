import { Injectable } from '@nestjs/common';
import {
  dropWhere,
  type PruningRule,
  Retention,
  hasStream,
  type Pruning,
  type StreamRef,
} from '@playbus/service';
import { streamOf } from '../webhooks/delivery';

async function pruneDeliveries(pruning: Pruning, streams: StreamRef[]): Promise<void> {
  const deliveries = await pruning.select(streams, {
    where: `NOT ${hasStream("given.detail #>> '{event,stream}'")} AND NOT EXISTS (
      SELECT FROM notifications.webhook_deliveries AS delivery
      WHERE delivery.id = given.id::uuid AND status = 'pending')`,
  });
  await pruning.drop(deliveries);
  await pruning.manager.query('DELETE FROM notifications.webhook_deliveries WHERE id = ANY($1)', [
    deliveries.map(({ id }) => id),
  ]);
}

/** Prunes the records of sends and webhook deliveries, once their action or event has been pruned. */
@Injectable()
export class DeliveryRetention extends Retention {
  protected readonly service = 'notifications';
  protected readonly rules: Record<string, PruningRule> = {
    'send:': dropWhere(`NOT ${hasStream("'action:' || id")}`),
    [streamOf('')]: pruneDeliveries,
  };
}
