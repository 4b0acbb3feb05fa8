import { setTimeout as sleep } from 'node:timers/promises';
import type { OnApplicationBootstrap, OnModuleDestroy, Provider, Type } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { Loop } from '@playbus/bus';
import type { Consumer, LoggedEvent } from '@playbus/contracts';
import { KeyedConnection, OwedEvents } from '@playbus/event-store';

interface Handler {
  consume(events: LoggedEvent[]): Promise<void>;
}

/** A queue shorter than this is worked off in a fraction of a second. */
const FLOOD = 500;
/** With fewer owed than this, it looks less often. */
const CALM = 20;
const CALM_MS = 300;
/** Workspaces that flood alike share the queue fairly as it is. */
const LIGHT_SHARE = 1 / 4;
const WORKSPACES_PER_TURN = 10;
const EVENTS_PER_WORKSPACE = 100;

/**
 * A consumer's queue is first in, first out. While one workspace floods it, this hands the others'
 * events to the handler early. They come again in their turn, as any event may.
 */
class Overtaking implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Loop;

  constructor(
    private readonly owed: OwedEvents,
    private readonly handler: () => Handler,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = new Loop('overtake a flood', 100, () => this.turn());
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.race([this.loop?.stop(), sleep(1000, undefined, { ref: false })]);
  }

  private async turn(): Promise<void> {
    const began = performance.now();
    const owed = await this.owed.count();
    const countingMs = performance.now() - began;
    const most = owed.at(-1)?.events ?? 0;
    if (most < FLOOD) return most < CALM ? sleep(CALM_MS) : undefined;
    const light = owed.filter(({ events }) => events < most * LIGHT_SHARE);
    await Promise.all(
      light.slice(0, WORKSPACES_PER_TURN).map(async ({ workspaceId }) => {
        const events = await this.owed.take(workspaceId, EVENTS_PER_WORKSPACE);
        if (events.length > 0) await this.handler().consume(events);
      }),
    );
    // Counting reads the whole outbox, and must not crowd out the work on it.
    await sleep(Math.min(2 * countingMs, 1000));
  }
}

/** `controller` has the consumer's `@ConsumesEvents()` method. */
export function overtaking(consumer: Consumer, controller: Type<Handler>): Provider {
  return {
    provide: Overtaking,
    inject: [KeyedConnection, ModuleRef],
    useFactory: (connection: KeyedConnection, module: ModuleRef): Overtaking =>
      new Overtaking(new OwedEvents(connection, consumer), () => module.get(controller)),
  };
}
