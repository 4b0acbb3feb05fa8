import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DAY_MS, type Principal, Refusal, stringifyJson } from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { Vault } from '@playbus/vault';
import type { FastifyRequest } from 'fastify';
import { DataSource } from 'typeorm';

/** No longer than the shortest retention, so that a repeat finds the run that it started. */
const WINDOW_MS = DAY_MS;

/** A key that was first used before this has expired. */
export function oldestLiveKey(): Date {
  return new Date(Date.now() - WINDOW_MS);
}

const renewed = (column: string): string =>
  `${column} = CASE WHEN stored.created_at < $5 THEN excluded.${column} ELSE stored.${column} END`;

const CLAIM = `INSERT INTO gateway.idempotency_keys AS stored (key, fingerprint, action_key, created_at)
  VALUES ($1, $2, $3, $4)
  ON CONFLICT (key) DO UPDATE SET ${['fingerprint', 'action_key', 'created_at'].map(renewed).join()}
  RETURNING fingerprint, coalesce(action_key, key) AS "actionKey"`;

/**
 * An `Idempotency-Key` stands for the key of the request's action, whose owner performs it once and
 * answers a repeat as it did the first. All that is kept here is which request a key stands for.
 */
@Injectable()
export class IdempotencyKeys {
  constructor(
    private readonly database: DataSource,
    private readonly vault: Vault,
  ) {}

  async claim(
    { workspaceId, keyId }: Principal,
    given: string,
    { method, url, body }: FastifyRequest,
  ): Promise<string | Refusal> {
    if (!given) return new Refusal('invalid', 'invalid_field', 'Idempotency-Key is empty.');
    const key = derivedId('request', workspaceId, keyId, given);
    // Keyed, since a body may hold a secret.
    const fingerprint = this.vault.fingerprint(stringifyJson([method, url, body]));
    const [stored] = await this.database.query<{ fingerprint: string; actionKey: string }[]>(
      CLAIM,
      [key, fingerprint, randomUUID(), new Date(), oldestLiveKey()],
    );
    if (stored?.fingerprint === fingerprint) return stored.actionKey;
    const message = 'This Idempotency-Key was used for a different request. Send a new key.';
    return new Refusal('conflict', 'idempotency_key_reused', message);
  }
}
