import { setTimeout as sleep } from 'node:timers/promises';
import { Controller, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Answers, Loop } from '@playbus/bus';
import { countHeldRuns } from '@playbus/contracts';
import { KeyedConnection } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { FailingRuns } from '../../monitoring/failing-runs';
import type { RunRef } from '../../runs/run-record';
import { LEASE_MS } from '../../runs/run.projection';
import { Places } from '../places';
import { RunDriver } from '../run-driver';
import type { Wish } from '../shares';

const POLL_MS = 100;
/** For the runs that another replica has held, or this one before a restart. */
const CALM_POLL_MS = 1000;
const LOOK_MS = 10;

/** Hops from line to line through the index, so it costs the same however long the lines are. */
const LINES = `
  WITH RECURSIVE head AS (
    (SELECT line, due_at, calls FROM execution.held_runs ORDER BY line, due_at LIMIT 1)
    UNION ALL SELECT next.* FROM head, LATERAL (
      SELECT line, due_at, calls FROM execution.held_runs WHERE line > head.line
      ORDER BY line, due_at LIMIT 1
    ) AS next
  ) SELECT line, calls FROM head WHERE due_at <= $1 ORDER BY due_at`;

const CLAIM = `
  UPDATE execution.held_runs SET due_at = $4 WHERE id = ANY(ARRAY(
    SELECT claimed.id
    FROM unnest($1::text[], $2::integer[]) AS dealt (line, runs),
    LATERAL (
      SELECT id FROM execution.held_runs WHERE line = dealt.line COLLATE "C" AND due_at <= $3
      ORDER BY due_at LIMIT dealt.runs FOR UPDATE SKIP LOCKED
    ) AS claimed
  )) RETURNING workspace_id AS "workspaceId", id, line`;

/** Takes held runs up as places come free. Any replica may take any of them. */
@Controller()
export class HeldRunsController implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Loop;
  private stopped = false;
  private askedAt = 0;

  constructor(
    private readonly connection: KeyedConnection,
    private readonly database: DataSource,
    private readonly places: Places,
    private readonly driver: RunDriver,
    private readonly failing: FailingRuns,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = new Loop('release held runs', POLL_MS, async () => {
      if (!this.places.holdsRuns && performance.now() - this.askedAt < CALM_POLL_MS) return;
      this.askedAt = performance.now();
      while (!this.stopped && (await this.releaseSome()));
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    await this.loop?.stop();
  }

  @Answers(countHeldRuns)
  async count(): Promise<Record<string, number>> {
    const rows = await this.database.query<{ id: string; runs: number }[]>(
      'SELECT workspace_id AS id, count(*) AS runs FROM execution.held_runs GROUP BY 1',
    );
    return Object.fromEntries(rows.map(({ id, runs }) => [id, runs]));
  }

  private async releaseSome(): Promise<boolean> {
    const now = new Date();
    const wishes = await this.connection.query<Wish>('held-lines', LINES, [now]);
    let dealt = this.places.deal(wishes);
    if (wishes.length === 0) return false;
    // A place that comes free should not stand empty until the next poll.
    for (let waited = 0; dealt.size === 0; waited += LOOK_MS) {
      if (waited >= POLL_MS) return true;
      await sleep(LOOK_MS);
      dealt = this.places.deal(wishes);
    }
    let runs: (RunRef & { line: string })[];
    let releases: Promise<unknown>[];
    try {
      runs = await this.connection.query('claim-held', CLAIM, [
        [...dealt.keys()],
        [...dealt.values()].map(({ length }) => length),
        now,
        new Date(now.getTime() + LEASE_MS),
      ]);
      releases = runs.map((run) =>
        this.driver.send(run, { type: 'release' }).finally(dealt.get(run.line)?.pop()),
      );
    } finally {
      // A line may be shorter than what it was dealt.
      for (const leave of [...dealt.values()].flat()) leave();
    }
    await this.failing.watch(runs, releases);
    return runs.length > 0;
  }
}
