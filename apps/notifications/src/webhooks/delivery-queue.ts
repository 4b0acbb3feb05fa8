import type { ById } from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import type { DeliveryRow } from './delivery';

export type Claimed = Pick<DeliveryRow, 'id' | 'version' | 'event' | 'attempts'>;

/** Longer than the 10 seconds to connect and the 15 to answer. */
const LEASE = "interval '28 seconds'";

/** Hops through the index from one subscription to the next, so a backlog does not slow it. */
export function subscriptionsDue(database: DataSource): Promise<ById[]> {
  const earliest = (condition: string): string => `
    SELECT subscription_id, workspace_id, due_at FROM notifications.webhook_deliveries
    WHERE due_at IS NOT NULL AND ${condition} ORDER BY subscription_id, due_at LIMIT 1`;
  return database.query(
    `WITH RECURSIVE heads AS (
       (${earliest('true')})
       UNION ALL
       SELECT next.* FROM heads, LATERAL (${earliest('subscription_id > heads.subscription_id')}) AS next
     )
     SELECT subscription_id AS id, workspace_id AS "workspaceId" FROM heads WHERE due_at <= now()`,
  );
}

/** Leases those of a subscription's deliveries that have been due the longest. */
export function claimDeliveries(
  database: DataSource,
  { id }: ById,
  limit: number,
): Promise<Claimed[]> {
  return database.query(
    `WITH claimed AS (
       UPDATE notifications.webhook_deliveries SET due_at = now() + ${LEASE}
       WHERE id = ANY(ARRAY(
         SELECT id FROM notifications.webhook_deliveries
         WHERE subscription_id = $1 AND due_at <= now() ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED
       ))
       RETURNING id, version, event, attempts, created_at
     )
     SELECT * FROM claimed ORDER BY created_at`,
    [id, limit],
  );
}
