import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { KeyedConnection } from '@playbus/event-store';
import type { RunInput } from '@playbus/flow';
import { FailingRuns } from '../monitoring/failing-runs';
import type { RunRef } from '../runs/run-record';
import { LEASE_MS } from '../runs/run.projection';
import { RunDriver } from './run-driver';

const CLAIM_SIZE = 500;

/** Renews this process's leases, and takes up the runs whose lease or timer has run out. */
@Injectable()
export class WakeUps implements OnApplicationBootstrap, OnModuleDestroy {
  private loops: Loop[] = [];
  private stopped = false;

  constructor(
    private readonly connection: KeyedConnection,
    private readonly driver: RunDriver,
    private readonly failing: FailingRuns,
  ) {}

  onApplicationBootstrap(): void {
    this.loops = [
      new Loop('renew leases', LEASE_MS / 4, () => this.renewLeases()),
      new Loop('recover runs', 1000, () => this.wake('lease_until', { type: 'recover' })),
      new Loop('fire timers', 200, () => this.wake('wake_at', { type: 'tick' })),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private async renewLeases(): Promise<void> {
    const ids = this.driver.performingRuns();
    if (ids.length === 0) return;
    // A locked row is being committed, which renews its lease too.
    await this.connection.query(
      'renew-leases',
      `UPDATE execution.runs SET lease_until = $2 WHERE id = ANY(ARRAY(
         SELECT id FROM execution.runs WHERE id = ANY($1) AND lease_until IS NOT NULL
         FOR UPDATE SKIP LOCKED
       ))`,
      [ids, new Date(Date.now() + LEASE_MS)],
    );
  }

  /** A claim only pushes the time back. The run's next commit sets it right; failing that, it falls due again. */
  private async wake(column: 'lease_until' | 'wake_at', input: RunInput): Promise<void> {
    for (let more = true; more && !this.stopped;) {
      const now = Date.now();
      const due = await this.connection.query<RunRef>(
        `claim-${column}`,
        `UPDATE execution.runs SET ${column} = $2 WHERE id = ANY(ARRAY(
           SELECT id FROM execution.runs WHERE ${column} <= $1
           ORDER BY ${column} LIMIT ${CLAIM_SIZE} FOR UPDATE SKIP LOCKED
         ))
         RETURNING workspace_id AS "workspaceId", id`,
        [new Date(now), new Date(now + LEASE_MS)],
      );
      const attempts = due.map((run) => this.driver.send(run, input));
      await this.failing.watch(due, attempts);
      more = due.length === CLAIM_SIZE;
    }
  }
}
