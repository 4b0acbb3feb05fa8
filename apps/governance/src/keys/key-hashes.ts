import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { KeyRow } from './key.table';

/**
 * The hashes of keys' secrets. They stay out of the log, so this table is no projection. A hash is
 * stored before its key's event and opens nothing until that has committed.
 */
@Injectable()
export class KeyHashes {
  constructor(private readonly database: DataSource) {}

  /** False if the key already has another hash. */
  async keep(keyId: string, hash: string): Promise<boolean> {
    await this.database.query(
      'INSERT INTO governance.key_hashes (key_id, hash) VALUES ($1, $2) ON CONFLICT DO NOTHING',
      [keyId, hash],
    );
    const kept = await this.database.query<unknown[]>(
      'SELECT FROM governance.key_hashes WHERE key_id = $1 AND hash = $2',
      [keyId, hash],
    );
    return kept.length > 0;
  }

  findKey(hash: string): Promise<KeyRow | null> {
    return this.database
      .createQueryBuilder(KeyRow, 'apiKey')
      .where('id = (SELECT key_id FROM governance.key_hashes WHERE hash = :hash)', { hash })
      .getOne();
  }
}
