import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { Turns } from '@playbus/event-store';
import type { StartOptions } from '@playbus/service';
import { DataSource, IsNull } from 'typeorm';
import { natsUser, PublisherRow } from './publisher.table';

export const START_OPTIONS = Symbol('StartOptions');

/** Makes up for a change that was committed by another gateway, or whose request then failed. */
const CATCH_UP_MS = 10_000;

/** Keeps the publishers of the NATS that `playbus up` runs the same as those in the database. */
@Injectable()
export class NatsLogins implements OnModuleInit, OnModuleDestroy {
  private readonly turns = new Turns();
  private readonly admit: StartOptions['admitPublishers'];
  private loop?: Loop;

  constructor(
    private readonly database: DataSource,
    @Inject(START_OPTIONS) options: StartOptions,
  ) {
    this.admit = options.admitPublishers;
  }

  onModuleInit(): void {
    if (this.admit) this.loop = new Loop('admit publishers', CATCH_UP_MS, () => this.update());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** If not, NATS is the operator's, who has to configure it. */
  get managed(): boolean {
    return this.admit !== undefined;
  }

  async update(): Promise<void> {
    const { admit } = this;
    if (!admit) return;
    await this.turns.take('update', async () => {
      const rows = await this.database.manager.find(PublisherRow, {
        where: { revokedAt: IsNull() },
        order: { id: 'ASC' },
      });
      await admit(rows.map((row) => ({ ...row, user: natsUser(row.id) })));
    });
  }
}
