import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { DAY_MS, findNeededRuns, isFinished } from '@playbus/contracts';
import { Upkeep } from '@playbus/service';
import { RunValues } from '@playbus/vault';
import { DataSource, In } from 'typeorm';
import { RunRow } from '../runs/run.table';
import { runsWithErrands } from './errands';

/** A launch keeps its values before its run exists, and may be repeated under its key for a day. */
const LAUNCH_MS = DAY_MS;

/** Deletes the values of secure variables that no step, Retry or draft can send any more. */
@Injectable()
export class ValueExpiry extends Upkeep {
  constructor(
    private readonly values: RunValues,
    private readonly database: DataSource,
    private readonly bus: Bus,
  ) {
    super();
  }

  protected async pass(stopping: AbortSignal): Promise<void> {
    const { manager } = this.database;
    for await (const holders of this.values.holders()) {
      if (stopping.aborted) return;
      const rows = await manager.findBy(RunRow, { id: In(holders.map(({ id }) => id)) });
      const statuses = new Map(rows.map(({ id, status }) => [id, status]));
      const over = holders.filter(({ id, keptAt }) => {
        const status = statuses.get(id);
        if (!status) return keptAt.getTime() < Date.now() - LAUNCH_MS;
        return isFinished(status) && status !== 'failed';
      });
      if (over.length === 0) continue;
      // In this order, since a draft is a proposal first and an errand afterwards.
      const runIds = over.map(({ id }) => id);
      const proposing = new Set(await this.bus.expect(findNeededRuns, { runIds }));
      const sending = await runsWithErrands(manager);
      await this.values.forget(over.filter(({ id }) => !proposing.has(id) && !sending.has(id)));
    }
  }
}
