import { Injectable } from '@nestjs/common';
import { eventId, findNeededEvents, outsideEventKey } from '@playbus/contracts';
import { type PruningRule, Retention, type Pruning, type StreamRef } from '@playbus/service';

const DELIVERY = 'delivery:';

/** Prunes the events that came from outside, by the API, an inlet, an import or a webhook. */
@Injectable()
export class EventRetention extends Retention {
  protected readonly service = 'gateway';
  protected readonly rules: Record<string, PruningRule> = {
    [outsideEventKey('').stream]: async (pruning, streams) =>
      pruning.drop(await this.unneeded(streams)),
    [DELIVERY]: (pruning, streams) => this.pruneDeliveries(pruning, streams),
  };

  private async pruneDeliveries(pruning: Pruning, streams: StreamRef[]): Promise<void> {
    const deliveries = await this.unneeded(streams);
    await pruning.drop(deliveries);
    await pruning.manager.query('DELETE FROM gateway.accepted_deliveries WHERE id = ANY($1)', [
      deliveries.map(({ stream }) => stream.slice(DELIVERY.length)),
    ]);
  }

  private async unneeded(streams: StreamRef[]): Promise<StreamRef[]> {
    const idOf = ({ stream }: StreamRef): string => eventId({ stream, version: 1 });
    const unneeded: StreamRef[] = [];
    for (const workspaceId of new Set(streams.map((one) => one.workspaceId))) {
      const own = streams.filter((one) => one.workspaceId === workspaceId);
      const eventIds = own.map(idOf);
      const needed = new Set(await this.bus.expect(findNeededEvents, { workspaceId, eventIds }));
      unneeded.push(...own.filter((one) => !needed.has(idOf(one))));
    }
    return unneeded;
  }
}
