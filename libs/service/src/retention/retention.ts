import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { DAY_MS, findUndeliveredStreams, type ServiceName } from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { Settings } from '../settings';
import { oldStreams, prune, type Pruning, type StreamRef } from './pruning';
import { Upkeep } from './upkeep';

const BUSY_MS = 250;

/** Prunes those of the streams that nothing needs. They are old, and delivered to all who want them. */
export type PruningRule = (pruning: Pruning, streams: StreamRef[]) => Promise<void>;

/** Applies PLAYBUS_RETENTION_DAYS to one service's own streams. */
@Injectable()
export abstract class Retention extends Upkeep {
  protected abstract readonly service: ServiceName;
  /** By the prefix of the streams that each is for. */
  protected abstract readonly rules: Record<string, PruningRule>;

  constructor(
    private readonly database: DataSource,
    protected readonly bus: Bus,
    private readonly settings: Settings,
  ) {
    super();
  }

  protected async pass(stopping: AbortSignal): Promise<void> {
    const { retentionDays } = this.settings;
    if (retentionDays === undefined) return;
    const scope = { service: this.service, before: new Date(Date.now() - retentionDays * DAY_MS) };
    let began = performance.now();
    for await (const streams of oldStreams(this.database, Object.keys(this.rules), scope.before)) {
      const work = (pruning: Pruning): Promise<void> => this.apply(pruning, streams);
      while (streams.length > 0 && !stopping.aborted && !(await prune(this.database, scope, work)))
        await sleep(BUSY_MS);
      if (stopping.aborted) return;
      // It rests for as long as it has worked, so that a backlog does not crowd out live work.
      await sleep(Math.min(performance.now() - began, BUSY_MS));
      began = performance.now();
    }
  }

  private async apply(pruning: Pruning, old: StreamRef[]): Promise<void> {
    const settled = await pruning.settled(old);
    if (settled.length === 0) return;
    // Asked second: a webhook's delivery is queued before its event leaves the outbox.
    const streams = settled.map(({ stream }) => stream);
    const undelivered = new Set(await this.bus.expect(findUndeliveredStreams, { streams }));
    for (const [prefix, rule] of Object.entries(this.rules)) {
      const own = settled.filter(
        ({ stream }) => stream.startsWith(prefix) && !undelivered.has(stream),
      );
      if (own.length > 0) await rule(pruning, own);
    }
  }
}

/** The rule that drops the streams which meet a condition, and have no rows. */
export function dropWhere(where: string): PruningRule {
  return async (pruning, streams) => pruning.drop(await pruning.select(streams, { where }));
}
