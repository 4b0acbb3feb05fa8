import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { Tallier } from '@playbus/event-store';
import { DataSource } from 'typeorm';

const PAUSE_MS = 1000;

/** Keeps the log's tallies up with what is appended and pruned. */
@Injectable()
export class EventTallies implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Loop;
  private stopping = false;

  constructor(private readonly database: DataSource) {}

  onApplicationBootstrap(): void {
    const tallier = new Tallier(this.database);
    this.loop = new Loop('tally events', PAUSE_MS, async () => {
      for (let more = true; more && !this.stopping;) more = await tallier.takeTurn();
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    await this.loop?.stop();
  }
}
