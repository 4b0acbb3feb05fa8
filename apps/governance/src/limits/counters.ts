import { Injectable } from '@nestjs/common';
import type { NewEvent } from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { checkRate, type Counter, type Denial } from '@playbus/policy';

/**
 * A counter is a stream, with an event for each action that it counted. That event commits with
 * the verdict, so of two replicas that saw the same last place only one gets it; and a check reads
 * two events, however large the limit.
 */
@Injectable()
export class Counters {
  constructor(private readonly log: EventLog) {}

  /** The events that count an action, or the first limit that it would break. */
  async count(
    workspaceId: string,
    counters: Counter[],
    time: string,
  ): Promise<NewEvent[] | Denial> {
    const counted = await Promise.all(
      counters.map(async ({ name, limit }) => {
        const stream = `counter:${derivedId(name)}`;
        const version = ((await this.log.last(workspaceId, stream))?.version ?? 0) + 1;
        const event = { stream, version, type: 'playbus.limit.counted' };
        if (!limit) return { event };
        const place = version - limit.count;
        const earlier =
          place > 0 ? await this.log.find(workspaceId, { stream, version: place }) : undefined;
        const moment = earlier && Date.parse(earlier.time);
        return { event, denial: checkRate(limit, moment, Date.parse(time)) };
      }),
    );
    return counted.find(({ denial }) => denial)?.denial ?? counted.map(({ event }) => event);
  }
}
