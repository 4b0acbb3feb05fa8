import { randomUUID } from 'node:crypto';
import { Unavailable } from '@playbus/contracts';
import type { DataSource } from 'typeorm';

const DROP_ABANDONED = "DELETE FROM log.payloads WHERE time < now() - interval '5 minutes'";

/** Holds a request or a reply that is too large for NATS, while its id travels in its place. */
export class Payloads {
  constructor(private readonly database: DataSource) {}

  async put(body: string): Promise<string> {
    const id = randomUUID();
    await this.database.query(
      `WITH abandoned AS (${DROP_ABANDONED})
       INSERT INTO log.payloads (id, body) VALUES ($1, $2)`,
      [id, body],
    );
    return id;
  }

  async dropAbandoned(): Promise<void> {
    await this.database.query(DROP_ABANDONED);
  }

  async take(id: string): Promise<string> {
    const [row] = await this.database.query<{ body: string }[]>(
      'WITH taken AS (DELETE FROM log.payloads WHERE id = $1 RETURNING body) SELECT body FROM taken',
      [id],
    );
    if (!row) throw new Unavailable('A large message was lost in a restart of PostgreSQL.');
    return row.body;
  }
}
