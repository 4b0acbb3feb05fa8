import type { Paging } from '@playbus/client';
import type { EventView, Page } from '@playbus/contracts';

type ReadEvents = (query: Paging & { since?: string }) => Promise<Page<EventView>>;

/** An event gets its time before it commits, so it can appear this far behind a newer one. */
const OVERTAKING_MS = 30_000;

/** Finds the events that a list has gained. Each is given once, oldest first. */
export class EventFollower {
  private since?: string;
  /** The times of all events given that are not before `since`, by id. */
  private readonly seen = new Map<string, string>();

  constructor(private readonly read: ReadEvents) {}

  /** The newest `count` events. Those before them will not be given. */
  async latest(count: number): Promise<EventView[]> {
    const { items } = await this.read({ limit: count });
    this.since = items[0]?.timestamp;
    if (this.since === undefined) return [];
    const shown = new Set(items.map(({ id }) => id));
    const start = this.since;
    const arrived = await this.next();
    const later = arrived.filter(({ id, timestamp }) => !shown.has(id) && timestamp > start);
    return [...items.reverse(), ...later];
  }

  async next(): Promise<EventView[]> {
    const found: EventView[] = [];
    let cursor: string | undefined;
    // The total says when all that is new has been found, so a quiet poll reads a single event.
    for (let limit = 1; ; limit = 500) {
      const { items, total, nextCursor } = await this.read({ since: this.since, limit, cursor });
      for (const event of items.filter(({ id }) => !this.seen.has(id))) {
        this.seen.set(event.id, event.timestamp);
        found.push(event);
      }
      if (!nextCursor || this.seen.size >= total) break;
      cursor = nextCursor;
    }
    if (found[0]) this.forgetBefore(Date.parse(found[0].timestamp) - OVERTAKING_MS);
    return found.reverse();
  }

  private forgetBefore(time: number): void {
    const since = new Date(time).toISOString();
    if (this.since !== undefined && since <= this.since) return;
    this.since = since;
    for (const [id, timestamp] of this.seen) if (timestamp < since) this.seen.delete(id);
  }
}
