import { type Channel, type Page, type PageRequest, Refusal } from '@playbus/contracts';
import { readCursor, toPage } from '@playbus/event-store';
import type { DataSource } from 'typeorm';
import { PERSONAL } from './channel-message';

const READABLE = `FROM notifications.channel_messages WHERE workspace_id = $1
  AND (NOT starts_with(channel_id, '${PERSONAL}') OR channel_id = '${PERSONAL}' || $2)`;

/** A channel exists for as long as it has a message. */
export async function readChannels(
  database: DataSource,
  { workspaceId, userId, limit, cursor }: PageRequest & { userId: string },
): Promise<Page<Channel> | Refusal> {
  const after = readCursor(cursor, () => true);
  if (after instanceof Refusal) return after;
  const [rows, [{ total }]] = await Promise.all([
    database.query<{ id: string; messages: number; time: Date }[]>(
      `SELECT channel_id AS id, count(*) AS messages, max(created_at) AS time ${READABLE}
       GROUP BY channel_id HAVING $3::timestamptz IS NULL OR (max(created_at), channel_id) < ($3, $4)
       ORDER BY time DESC, channel_id DESC LIMIT $5`,
      [workspaceId, userId, after?.time, after?.id, limit + 1],
    ),
    database.query<[{ total: number }]>(`SELECT count(DISTINCT channel_id) AS total ${READABLE}`, [
      workspaceId,
      userId,
    ]),
  ]);
  return toPage(
    rows,
    { limit, total },
    ({ time, id }) => [time, id],
    ({ id, messages, time }) => ({ id, messages, lastMessageAt: time.toISOString() }),
  );
}
