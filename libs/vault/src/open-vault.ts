import { randomBytes } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { connectDatabase, migrate } from '@playbus/event-store';
import type { DataSource, EntityManager } from 'typeorm';
import { decrypt, encrypt } from './cipher';
import { CreateRunValues1798891000000 } from './create-run-values.migration';
import { CreateVault1798880000000 } from './create-vault.migration';
import { type DataKey, Vault } from './vault';
import { DateRunValues1799001000100 } from './date-run-values.migration';

interface VaultSettings {
  databaseUrl: string;
  secretKey: Buffer;
  previousSecretKey?: Buffer;
}

type SecretKeys = Omit<VaultSettings, 'databaseUrl'>;

interface KeyRow {
  id: number;
  wrapped: Buffer;
  created_at: Date;
}

const BINDING = 'playbus data key';

/** Whether a secret key is the one that a row of `vault.keys` is wrapped with. */
export function opensDataKey(secretKey: Buffer, wrapped: Buffer): boolean {
  return decrypt(secretKey, BINDING, wrapped) !== undefined;
}

function unwrap(rows: KeyRow[], secretKey: Buffer): DataKey[] | undefined {
  const keys = rows.flatMap(({ id, wrapped }) => {
    const key = decrypt(secretKey, BINDING, wrapped);
    return key ? [{ id, key }] : [];
  });
  return keys.length === rows.length ? keys : undefined;
}

async function addKey(manager: EntityManager, secretKey: Buffer): Promise<DataKey> {
  const key = randomBytes(32);
  const [{ id }] = await manager.query<[{ id: number }]>(
    'INSERT INTO vault.keys (wrapped) VALUES ($1) RETURNING id',
    [encrypt(secretKey, BINDING, key)],
  );
  return { id, key };
}

function wrongKey(rows: KeyRow[], { previousSecretKey }: SecretKeys): Error {
  const since = rows.at(-1)?.created_at.toISOString();
  const subject = previousSecretKey
    ? 'Neither PLAYBUS_SECRET_KEY nor PLAYBUS_PREVIOUS_SECRET_KEY is'
    : 'PLAYBUS_SECRET_KEY is not';
  return new Error(
    `${subject} the key that has encrypted this database's secrets since ${since}. Start with ` +
      'that key or, to replace it, give it as PLAYBUS_PREVIOUS_SECRET_KEY beside the new one.',
  );
}

async function loadKeys(manager: EntityManager, settings: VaultSettings): Promise<DataKey[]> {
  const { secretKey, previousSecretKey } = settings;
  // Services that start together take turns. Reading, as a backup does, is not held up.
  await manager.query('LOCK TABLE vault.keys IN EXCLUSIVE MODE');
  const rows = await manager.query<KeyRow[]>('SELECT * FROM vault.keys ORDER BY id');
  if (rows.length === 0) return [await addKey(manager, secretKey)];
  const current = unwrap(rows, secretKey);
  if (current) return current;

  const earlier = previousSecretKey && unwrap(rows, previousSecretKey);
  if (!earlier) throw wrongKey(rows, settings);
  for (const { id, key } of earlier) {
    const wrapped = encrypt(secretKey, BINDING, key);
    await manager.query('UPDATE vault.keys SET wrapped = $2 WHERE id = $1', [id, wrapped]);
  }
  new Logger('vault').log('Moving to the new PLAYBUS_SECRET_KEY');
  // The former key and an old backup reveal the earlier data keys, so those seal nothing more.
  return [...earlier, await addKey(manager, secretKey)];
}

/** Why `openVault` would refuse these keys, if it would. It rotates nothing. */
export async function checkSecretKey(
  database: DataSource,
  keys: SecretKeys,
): Promise<string | undefined> {
  const rows = await database.query<KeyRow[]>('SELECT * FROM vault.keys ORDER BY id');
  const fits = [keys.secretKey, keys.previousSecretKey].some((key) => key && unwrap(rows, key));
  return fits ? undefined : wrongKey(rows, keys).message;
}

/**
 * Unwraps the data keys, making the first if need be. If only the previous secret key fits, it
 * rotates to the new one, in one transaction. If neither fits, it throws.
 */
export async function openVault(settings: VaultSettings): Promise<Vault> {
  await migrate(settings.databaseUrl, 'vault', [
    CreateVault1798880000000,
    CreateRunValues1798891000000,
    DateRunValues1799001000100,
  ]);
  const database = await connectDatabase(settings.databaseUrl, 'vault', []);
  try {
    return new Vault(await database.transaction((manager) => loadKeys(manager, settings)));
  } finally {
    await database.destroy();
  }
}
