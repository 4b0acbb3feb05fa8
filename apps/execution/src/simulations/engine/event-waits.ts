import type { LoggedEvent } from '@playbus/contracts';
import { compileWait, placeWait, routeOfEvent, type Shape, type Wait } from '@playbus/firing';
import { matchesPattern } from '@playbus/triggers';
import type { Setting } from './setting';

/** A wait looks back through this many events in memory, and further in the log. */
const RECENT = 2000;

interface Waiting {
  satisfies(event: LoggedEvent): boolean;
  signal(event: LoggedEvent): void;
}

/** Brings real and simulated events to the steps that wait for them. */
export class EventWaits {
  private readonly shapes = new Map<string, Shape>();
  private readonly routes = new Map<string, Set<Waiting>>();
  private recent: LoggedEvent[] = [];
  /** `recent` has every event that was offered after this time. */
  private forgottenUntil = '';

  constructor(private readonly setting: Setting) {}

  /** Gives the way to withdraw it. */
  async register(wait: Wait, signal: Waiting['signal']): Promise<() => void> {
    const readSince = this.setting.feed.want(wait.pattern);
    const satisfies = compileWait(wait);
    const earlier = await this.lookBack(wait, satisfies, readSince);
    if (earlier) {
      signal(earlier);
      return () => undefined;
    }
    const { shape, route } = placeWait(wait);
    const waiting = { satisfies, signal };
    this.shapes.set(shape.id, shape);
    if (!this.routes.get(route)?.add(waiting)) this.routes.set(route, new Set([waiting]));
    return () => this.remove(route, waiting);
  }

  offer(event: LoggedEvent): void {
    if (this.recent.push(event) > 2 * RECENT) {
      this.forgottenUntil = this.recent[RECENT]?.time ?? '';
      this.recent = this.recent.slice(RECENT + 1);
    }
    if (this.routes.size === 0) return;
    for (const shape of this.shapes.values()) {
      if (!matchesPattern(shape.pattern, event.type)) continue;
      const route = routeOfEvent(shape, event);
      for (const waiting of this.routes.get(route) ?? []) {
        if (!waiting.satisfies(event)) continue;
        this.remove(route, waiting);
        waiting.signal(event);
      }
    }
  }

  private remove(route: string, waiting: Waiting): void {
    const all = this.routes.get(route);
    if (all?.delete(waiting) && all.size === 0) this.routes.delete(route);
  }

  private async lookBack(
    { pattern, since }: Wait,
    satisfies: Waiting['satisfies'],
    readSince: number,
  ): Promise<LoggedEvent | undefined> {
    const start = this.recent.findLastIndex(({ time }) => time < since) + 1;
    const held = this.recent
      .slice(start)
      .find((event) => matchesPattern(pattern, event.type) && satisfies(event));
    if (since > this.forgottenUntil && Date.parse(since) > readSince) return held;
    for await (const event of this.setting.feed.lookBack(pattern, since)) {
      if (held && event.time >= held.time) break;
      if (satisfies(event)) return event;
    }
    return held;
  }
}
