import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { stringifyJson } from '@playbus/contracts';
import { Batcher, KeyedConnection, Outbox } from '@playbus/event-store';
import { type Lane, Lanes } from './lanes';

const CLAIM_SIZE = 1000;
const LEASE_MS = 10_000;
const PAUSE_MS = 100;

interface Claimed extends Omit<Lane, 'knownUntil'> {
  ids: string[];
  /** The time of the first event that has not been matched yet. */
  unmatchedSince: Date | null;
}

/** Gives a turn to each lane in which something has arrived, left or fallen due. */
@Injectable()
export class LaneChecks implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Loop;
  private readonly sweeps = Batcher.mapping<void, void>(async () => {
    while (await this.sweep());
    return [];
  });

  constructor(
    private readonly connection: KeyedConnection,
    private readonly lanes: Lanes,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = new Loop('check lanes', PAUSE_MS, () => this.sweeps.add());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Only for speed: the loop would get there too, and it reports the failures. */
  hurry(): void {
    this.sweeps.add().catch(() => undefined);
  }

  /** Resolves with whether there may be more to do at once. */
  private async sweep(): Promise<boolean> {
    const now = Date.now();
    const claimed = await this.claim(now);
    if (claimed.length === 0) return false;
    const turns = await Promise.allSettled(
      claimed.map(async ({ ids, unmatchedSince, ...lane }) => {
        const knownUntil = Math.min(now, unmatchedSince?.getTime() ?? now);
        return { ids, againAt: await this.lanes.takeTurn({ ...lane, knownUntil }) };
      }),
    );
    const taken = turns.flatMap((turn) => (turn.status === 'fulfilled' ? turn.value : []));
    // One check of a lane stays if it needs another turn. Those of a failed turn outlast their lease.
    const kept = taken.flatMap(({ ids, againAt }) =>
      againAt === undefined ? [] : { id: ids.pop(), dueAt: new Date(againAt) },
    );
    await this.connection.query(
      'settle-lane-checks',
      `WITH done AS (DELETE FROM triggering.lane_checks WHERE id = ANY($1))
       UPDATE triggering.lane_checks AS stored SET due_at = kept."dueAt"
       FROM json_to_recordset($2) AS kept(id uuid, "dueAt" timestamptz) WHERE stored.id = kept.id`,
      [taken.flatMap(({ ids }) => ids), stringifyJson(kept)],
    );
    for (const turn of turns) if (turn.status === 'rejected') throw turn.reason;
    return taken.reduce((count, { ids }) => count + ids.length, kept.length) === CLAIM_SIZE;
  }

  /**
   * Events reach triggering in no set order. But one that is logged and not yet matched is still in
   * the outbox, so nothing goes from behind the first of those, and none can be overtaken.
   */
  private claim(now: number): Promise<Claimed[]> {
    return this.connection.query<Claimed>(
      'claim-lane-checks',
      `WITH horizon AS MATERIALIZED (${Outbox.horizon('triggering')}), claimed AS (
         UPDATE triggering.lane_checks SET due_at = $2 WHERE id = ANY(ARRAY(
           SELECT id FROM triggering.lane_checks
           WHERE due_at <= $1 AND position < (SELECT position FROM horizon)
           ORDER BY due_at LIMIT ${CLAIM_SIZE} FOR UPDATE SKIP LOCKED
         ))
         RETURNING id, workspace_id, lane
       )
       SELECT workspace_id AS "workspaceId", lane, json_agg(id) AS ids,
         (SELECT position FROM horizon) AS horizon, (SELECT time FROM horizon) AS "unmatchedSince"
       FROM claimed GROUP BY workspace_id, lane`,
      [new Date(now), new Date(now + LEASE_MS)],
    );
  }
}
