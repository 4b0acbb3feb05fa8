import { Injectable } from '@nestjs/common';
import {
  type LoggedEvent,
  stringifyJson,
  TRIGGER_SET_STREAM,
  type TriggerSetChange,
  type User,
  USER_CHANGED,
} from '@playbus/contracts';
import { KeyedConnection } from '@playbus/event-store';

export const CLAIM_SIZE = 500;
const LEASE_MS = 10_000;

/** Where the clock stands with one trigger. What the trigger says is read from the trigger set. */
export interface Timer {
  triggerId: string;
  workspaceId: string;
  /** Every tick up to here is accounted for. */
  handledUntil: Date | null;
  /** The zone that its user had then, if it follows that. */
  userZone: string | null;
  /** Null while the trigger is not active. */
  dueAt: Date | null;
  /** Tells whether it was changed while it was claimed. */
  changes: number;
}

/** The clock's rows. A change only makes one due, so changes may arrive in any order, and twice. */
@Injectable()
export class ScheduleTimers {
  constructor(private readonly connection: KeyedConnection) {}

  async noteChanges(events: LoggedEvent[]): Promise<void> {
    const sets = events.filter(({ stream }) => stream === TRIGGER_SET_STREAM);
    const users = events.filter(({ type }) => type === USER_CHANGED) as LoggedEvent<User>[];
    if (sets.length > 0) await this.wakeTriggers(sets as LoggedEvent<TriggerSetChange>[]);
    if (users.length === 0) return;
    await this.connection.query(
      'wake-user-schedules',
      'UPDATE triggering.schedules SET due_at = $2, changes = changes + 1 WHERE user_id = ANY($1)',
      [users.map(({ detail }) => detail.id), new Date()],
    );
  }

  /** A claim only pushes the time back, so the timers of a replica that dies fall due again. */
  claim(now: number): Promise<Timer[]> {
    return this.connection.query<Timer>(
      'claim-schedules',
      `UPDATE triggering.schedules SET due_at = $2 WHERE trigger_id = ANY(ARRAY(
         SELECT trigger_id FROM triggering.schedules WHERE due_at <= $1
         ORDER BY due_at LIMIT ${CLAIM_SIZE} FOR UPDATE SKIP LOCKED
       ))
       RETURNING trigger_id AS "triggerId", workspace_id AS "workspaceId", changes,
         handled_until AS "handledUntil", user_zone AS "userZone", due_at AS "dueAt"`,
      [new Date(now), new Date(now + LEASE_MS)],
    );
  }

  async reset(timers: Timer[]): Promise<void> {
    await this.connection.query(
      'reset-schedules',
      `UPDATE triggering.schedules AS stored SET user_zone = given."userZone",
         handled_until = greatest(handled_until, given."handledUntil"),
         due_at = CASE WHEN stored.changes = given.changes THEN given."dueAt" ELSE given."handledUntil" END
       FROM json_to_recordset($1) AS given("triggerId" uuid, "handledUntil" timestamptz,
         "userZone" text, "dueAt" timestamptz, changes integer)
       WHERE trigger_id = given."triggerId"`,
      [stringifyJson(timers)],
    );
  }

  /** A trigger that has been removed needs no call: it is put to rest at its next tick. */
  private async wakeTriggers(changes: LoggedEvent<TriggerSetChange>[]): Promise<void> {
    const rows = changes.flatMap(({ workspaceId, detail: { target, triggers } }) =>
      triggers
        .filter(({ schedule }) => schedule)
        .map(({ id, userId }) => ({ id, workspaceId, targetId: target.id, userId })),
    );
    await this.connection.query(
      'wake-schedules',
      `INSERT INTO triggering.schedules AS stored (trigger_id, workspace_id, target_id, user_id, due_at)
       SELECT DISTINCT ON (id) *, $2::timestamptz FROM json_to_recordset($1)
         AS given(id uuid, "workspaceId" uuid, "targetId" uuid, "userId" uuid)
       ORDER BY id
       ON CONFLICT (trigger_id) DO UPDATE SET due_at = $2, changes = stored.changes + 1`,
      [stringifyJson(rows), new Date()],
    );
  }
}
