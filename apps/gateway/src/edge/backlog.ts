import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Bus, Loop } from '@playbus/bus';
import { countHeldRuns, Refusal } from '@playbus/contracts';
import { KeyedConnection, OwedEvents } from '@playbus/event-store';
import { Settings } from '@playbus/service';

const COUNT_MS = 1000;
const RETRY_AFTER_MS = 5000;

/** Knows the workspaces that are too far behind to be given more. Asking it costs nothing. */
@Injectable()
export class Backlog implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly full = { events: new Set<string>(), runs: new Set<string>() };
  private loop?: Loop;

  constructor(
    private readonly connection: KeyedConnection,
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = new Loop('count the backlog', COUNT_MS, () => this.count());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  check(workspaceId: string): Refusal | undefined {
    const { events, runs } = this.full;
    if (!events.has(workspaceId) && !runs.has(workspaceId)) return undefined;
    const what = runs.has(workspaceId) ? 'runs that wait to make a call' : 'events to work off';
    const message = `This workspace has ${this.settings.limits.backlog} or more ${what} (PLAYBUS_MAX_BACKLOG). Nothing was taken; send it again later.`;
    return new Refusal('transient', 'backlog_full', message, undefined, RETRY_AFTER_MS);
  }

  private async count(): Promise<void> {
    const { backlog } = this.settings.limits;
    const owed = [
      ...(await new OwedEvents(this.connection, 'triggering').count()),
      ...(await new OwedEvents(this.connection, 'execution').count()),
    ];
    const behind = owed.filter(({ events }) => events >= backlog);
    this.full.events = new Set(behind.map(({ workspaceId }) => workspaceId));
    // While execution is away no run is held or released, so the last count stands.
    const held = await this.bus.ask(countHeldRuns, null, 2 * COUNT_MS).catch(() => undefined);
    if (!held || held instanceof Refusal) return;
    this.full.runs = new Set(Object.keys(held).filter((id) => (held[id] ?? 0) >= backlog));
  }
}
