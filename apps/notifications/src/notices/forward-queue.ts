import { randomUUID } from 'node:crypto';
import type { DataSource } from 'typeorm';
import type { Item } from './digest';
import type { ForwardRow } from './forward';

/** One user on one channel. */
export type Addressee = Pick<ForwardRow, 'id' | 'workspaceId' | 'userId' | 'channel'>;

export type Claimed = Item & Pick<ForwardRow, 'id' | 'attempts'> & { digestId: string };

/** Few enough for one Slack message. */
const MAX_DIGEST = 100;
/** Room for finding the user, in Playbus and in Slack, and then for the send. */
const LEASE = "interval '40 seconds'";

export function addresseesDue(database: DataSource): Promise<Addressee[]> {
  return database.query(
    `SELECT concat(workspace_id, user_id, channel) AS id, workspace_id AS "workspaceId",
       user_id AS "userId", channel
     FROM notifications.forwards WHERE due_at <= now() GROUP BY workspace_id, user_id, channel`,
  );
}

/** Leases the digest that is due or, for a notice that is in none, a new one of all that wait. */
export function claimDigest(
  database: DataSource,
  { workspaceId, userId, channel }: Addressee,
): Promise<Claimed[]> {
  return database.transaction(async (manager) => {
    // With SKIP LOCKED, two replicas could each get a part of one digest.
    await manager.query('SELECT pg_advisory_xact_lock(hashtext($1))', [
      `forward ${workspaceId} ${userId} ${channel}`,
    ]);
    return manager.query(
      `WITH own AS NOT MATERIALIZED (
         SELECT * FROM notifications.forwards WHERE workspace_id = $1 AND user_id = $2 AND channel = $3
       ), head AS (
         SELECT digest_id FROM own WHERE due_at <= now() ORDER BY due_at LIMIT 1
       ), claimed AS (
         UPDATE notifications.forwards
         SET digest_id = coalesce(digest_id, $4), attempts = attempts + 1, due_at = now() + ${LEASE}
         WHERE id IN (
           SELECT id FROM own JOIN head ON own.digest_id IS NOT DISTINCT FROM head.digest_id
           ORDER BY due_at LIMIT ${MAX_DIGEST}
         )
         RETURNING *
       )
       SELECT claimed.id, digest_id AS "digestId", attempts, title, body, link
       FROM claimed JOIN notifications.notifications AS notice
         ON (notice.id, notice.workspace_id) = (claimed.notification_id, claimed.workspace_id)
       ORDER BY notice.created_at, notice.id`,
      [workspaceId, userId, channel, randomUUID()],
    );
  });
}
