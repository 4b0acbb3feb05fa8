import type { ScanKey } from '@playbus/event-store';
import { patternRegex } from '@playbus/triggers';
import { LRUCache } from 'lru-cache';
import { Stop } from '../stop';
import type { Agenda } from './agenda';
import type { PastEvent, PastEvents } from './past-events';

const MAX_PATTERNS = 200;

/** The past events that a trigger or a wait could match, one at a time. */
export class Feed {
  /** Since when each pattern has been read. */
  private readonly patterns = new Map<string, number>();
  private regex?: RegExp;
  private readonly wanted = new LRUCache<string, boolean>({ max: 1000 });
  private page: PastEvent[] = [];
  private index = 0;
  private pages?: AsyncGenerator<PastEvent[], void>;
  private last: ScanKey;

  constructor(
    private readonly past: PastEvents,
    private readonly agenda: Agenda,
    private readonly until: number,
  ) {
    this.last = { time: agenda.time, position: 0 };
  }

  /** From now on, gives these events too. Says since when it has. */
  want(pattern: string): number {
    const since = this.patterns.get(pattern);
    if (since !== undefined) return since;
    if (this.patterns.size >= MAX_PATTERNS)
      throw new Stop(`Its runs wait for more than ${MAX_PATTERNS} different patterns of events.`);
    const { now, time } = this.agenda;
    this.patterns.set(pattern, now);
    this.regex = new RegExp([...this.patterns.keys()].map(patternRegex).join('|'));
    this.wanted.clear();
    if (this.last.time < time) this.last = { time, position: 0 };
    const after = { time: this.last.time, position: this.last.position };
    this.pages = this.past.pages(this.regex.source, after, this.until);
    [this.page, this.index] = [[], 0];
    return now;
  }

  wants(type: string): boolean {
    let wanted = this.wanted.get(type);
    if (wanted === undefined) this.wanted.set(type, (wanted = this.regex?.test(type) ?? false));
    return wanted;
  }

  /** Whether `fill` must come before `peek`. */
  get isDry(): boolean {
    return this.pages !== undefined && this.index === this.page.length;
  }

  async fill(): Promise<void> {
    const { value: page } = await (this.pages as AsyncGenerator<PastEvent[], void>).next();
    [this.page, this.index] = [page ?? [], 0];
    if (!page) this.pages = undefined;
  }

  peek(): PastEvent | undefined {
    return this.page[this.index];
  }

  take(): void {
    this.last = this.page[this.index++] as PastEvent;
  }

  /** The events of one pattern from `since` up to now. */
  async *lookBack(pattern: string, since: string): AsyncGenerator<PastEvent> {
    const after = { time: since, position: 0 };
    for await (const page of this.past.pages(patternRegex(pattern), after, this.agenda.now))
      yield* page.filter(({ superseded }) => !superseded);
  }
}
