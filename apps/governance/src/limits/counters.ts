import { Injectable } from '@nestjs/common';
import type { NewEvent } from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { checkRate, type Counter, type Denial } from '@playbus/policy';

interface Standing {
  stream: string;
  /** Of its last event, which may be one that is yet to be committed. */
  version: number;
  /** By version: those that a limit may ask for. */
  moments: Map<number, number>;
}

/** Some counters at one moment, to which actions are added in order. */
export class Tally {
  constructor(
    private readonly standings: Map<string, Standing>,
    private readonly now: number,
  ) {}

  /** The events that count an action, or the first limit that it would break. */
  count(counters: Counter[]): NewEvent[] | Denial {
    const standingOf = (name: string): Standing => this.standings.get(name) as Standing;
    for (const { name, limit } of counters) {
      const { version, moments } = standingOf(name);
      const denial = limit && checkRate(limit, moments.get(version + 1 - limit.count), this.now);
      if (denial) return denial;
    }
    return counters.map(({ name }) => {
      const standing = standingOf(name);
      standing.moments.set(++standing.version, this.now);
      return { stream: standing.stream, version: standing.version, type: 'playbus.limit.counted' };
    });
  }
}

/**
 * A counter is a stream, with an event for each action that it counted. That event commits with
 * the verdict, so of two replicas that saw the same last place only one gets it; and a check reads
 * two events, however large the limit.
 */
@Injectable()
export class Counters {
  constructor(private readonly log: EventLog) {}

  /** Reads what it takes to count some actions. `wanted` has a counter once for each of them. */
  async tally(workspaceId: string, wanted: Counter[], time: string): Promise<Tally> {
    const uses = new Map<string, Counter[]>();
    for (const counter of wanted) {
      if (!uses.get(counter.name)?.push(counter)) uses.set(counter.name, [counter]);
    }
    const standings = await Promise.all(
      [...uses].map(
        async ([name, all]) => [name, await this.read(workspaceId, name, all)] as const,
      ),
    );
    return new Tally(new Map(standings), Date.parse(time));
  }

  async count(
    workspaceId: string,
    counters: Counter[],
    time: string,
  ): Promise<NewEvent[] | Denial> {
    return (await this.tally(workspaceId, counters, time)).count(counters);
  }

  private async read(workspaceId: string, name: string, uses: Counter[]): Promise<Standing> {
    const stream = `counter:${derivedId(name)}`;
    const version = (await this.log.last(workspaceId, stream))?.version ?? 0;
    // Each use may come after any number of the others have been counted.
    const counts = new Set(uses.flatMap(({ limit }) => limit?.count ?? []));
    const places = [...counts]
      .flatMap((count) => uses.map((_, before) => version + before + 1 - count))
      .filter((place) => place > 0 && place <= version);
    const moments = new Map<number, number>();
    await Promise.all(
      places.map(async (place) => {
        const earlier = await this.log.find(workspaceId, { stream, version: place });
        if (earlier) moments.set(place, Date.parse(earlier.time));
      }),
    );
    return { stream, version, moments };
  }
}
