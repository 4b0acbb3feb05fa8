import { randomUUID } from 'node:crypto';
import pg from 'pg';
import type { Api } from './api';

/** Publishes an event and files it as a dead letter, which no sound service would. Gives its id. */
export async function plantDeadLetter(api: Api, databaseUrl: string): Promise<string> {
  const subjectId = randomUUID();
  await api.post('/events', { type: 'parcel.lost', subjectId });
  const database = new pg.Client(databaseUrl);
  await database.connect();
  const { rows } = await database
    .query(
      `INSERT INTO log.dead_letters (workspace_id, consumer, position, error)
       SELECT workspace_id, 'triggering', position, 'Planted' FROM log.events
       WHERE subject_id = $1 RETURNING id`,
      [subjectId],
    )
    .finally(() => database.end());
  return rows[0].id;
}
