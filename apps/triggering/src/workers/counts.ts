import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { listEntities, type NewEvent, type Origin, queryEntities } from '@playbus/contracts';
import { type Json, Refusal, type RunRequest, type Worker } from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { bind, type Expression, parseExpression } from '@playbus/expressions';

type Count = NonNullable<Worker['count']>;

/** What a count found for one event. */
export interface Tally {
  total: number;
  /** Present if the records came to be enough with this event. */
  reached?: Pick<RunRequest, 'selectedIds' | 'failure'>;
}

function tallyStream(runId: string): string {
  return `tally:${runId}`;
}

/**
 * A `count` worker fires once when there are enough records, and not again until there have been
 * too few. The log keeps which side it is on, so events that come together still fire it once.
 */
@Injectable()
export class Counts {
  constructor(
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  async recorded(workspaceId: string, runId: string): Promise<Tally | undefined> {
    return (await this.log.last<Tally>(workspaceId, tallyStream(runId)))?.detail;
  }

  /** The same answer for each delivery of the event that `runId` derives from. */
  async tally(workspaceId: string, triggerId: string, runId: string, count: Count): Promise<Tally> {
    const { kind, condition, min } = count;
    const stream = `count:${derivedId(triggerId, kind, condition, min)}`;
    const origin: Origin = { workspaceId, actor: { kind: 'system' } };
    const tally = await this.log.execute<Tally>(origin, {
      contends: stream,
      decide: async () => {
        const known = await this.recorded(workspaceId, runId);
        if (known) return { events: [], result: known };
        const last = await this.log.last<{ enough: boolean }>(workspaceId, stream);
        const filter = { workspaceId, profileSlug: kind, filter: condition, limit: 1 };
        const { total } = await this.bus.expect(listEntities, filter);
        const enough = total >= min;
        const isNews = enough && !last?.detail.enough;
        const result = {
          total,
          reached: isNews ? await this.select(origin, runId, count) : undefined,
        };
        const version = (last?.version ?? 0) + 1;
        const events: NewEvent[] = [
          { stream: tallyStream(runId), version: 1, type: 'playbus.count.taken', detail: result },
          { stream, version, type: 'playbus.count.settled', detail: { enough } },
        ];
        return { events, result };
      },
    });
    if (tally instanceof Refusal) throw new Error(tally.message);
    return tally;
  }

  private async select(
    origin: Origin,
    key: string,
    { kind, condition }: Count,
  ): Promise<Tally['reached']> {
    const tree = parseExpression(condition) as Expression;
    const filter = bind(tree, { lookup: () => undefined, now: Date.now() }) as unknown as Json;
    const found = await this.bus.ask(queryEntities, { ...origin, key, args: { kind, filter } });
    return found instanceof Refusal
      ? { failure: found.message }
      : { selectedIds: found.entities.map(({ id }) => id) };
  }
}
