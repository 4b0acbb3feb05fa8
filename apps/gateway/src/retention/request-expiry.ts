import { Injectable } from '@nestjs/common';
import { Payloads } from '@playbus/event-store';
import { Upkeep } from '@playbus/service';
import { DataSource } from 'typeorm';
import { oldestLiveKey } from '../idempotency/idempotency-keys';

/** A page at a time by primary key, since an index on age would be written with each request. */
const EXPIRE = `WITH page AS (
    SELECT key FROM gateway.idempotency_keys WHERE key > $1 ORDER BY key LIMIT 2000
  ), expired AS (
    DELETE FROM gateway.idempotency_keys WHERE key = ANY(ARRAY(SELECT key FROM page)) AND created_at < $2
  ) SELECT key FROM page ORDER BY key DESC LIMIT 1`;

/** Deletes what requests leave behind: idempotency keys, and large messages that nobody took. */
@Injectable()
export class RequestExpiry extends Upkeep {
  constructor(private readonly database: DataSource) {
    super();
  }

  protected async pass(stopping: AbortSignal): Promise<void> {
    await new Payloads(this.database).dropAbandoned();
    let last: { key: string } | undefined = { key: '00000000-0000-0000-0000-000000000000' };
    while (last && !stopping.aborted) {
      const values: unknown[] = [last.key, oldestLiveKey()];
      [last] = await this.database.query<{ key: string }[]>(EXPIRE, values);
    }
  }
}
