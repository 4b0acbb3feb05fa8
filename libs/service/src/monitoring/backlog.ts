import type { Consumer } from '@playbus/contracts';
import type { DataSource } from 'typeorm';

const CONSUMERS: Consumer[] = ['triggering', 'execution', 'notifications'];

/** What the log has not got rid of, by consumer. */
export interface Backlog {
  events: Record<string, number>;
  /** The age of the oldest of those events. */
  seconds: Record<string, number>;
  deadLetters: Record<string, number>;
}

/** Reads the outbox, not JetStream, which may have lost what is still owed. */
export async function readBacklog(database: Pick<DataSource, 'query'>): Promise<Backlog> {
  type Row = { consumer: string } & Record<keyof Backlog, number>;
  const rows = await database.query<Row[]>(
    `WITH owed AS (
       SELECT consumer, sum(cardinality(positions)) AS events, min(positions[1]) AS first
       FROM log.outbox GROUP BY consumer
     ), dead AS (SELECT consumer, count(*) AS letters FROM log.dead_letters GROUP BY consumer)
     SELECT consumer, coalesce(events, 0) AS events, coalesce(letters, 0) AS "deadLetters",
       greatest(extract(epoch FROM now() - (SELECT time FROM log.events WHERE position = first)), 0)
         ::float AS seconds
     FROM unnest($1::text[]) AS consumer
       LEFT JOIN owed USING (consumer) LEFT JOIN dead USING (consumer)`,
    [[...CONSUMERS, 'inlet']],
  );
  const column = (name: keyof Backlog, from: Row[]): Record<string, number> =>
    Object.fromEntries(from.map((row) => [row.consumer, row[name]]));
  const fed = rows.filter(({ consumer }) => consumer !== 'inlet');
  return {
    events: column('events', fed),
    seconds: column('seconds', fed),
    deadLetters: column('deadLetters', rows),
  };
}
