import { Injectable } from '@nestjs/common';
import { type Principal, Refusal, stringifyJson } from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { Vault } from '@playbus/vault';
import type { FastifyRequest } from 'fastify';
import { DataSource } from 'typeorm';

/**
 * An `Idempotency-Key` becomes the key of the request's action, whose owner performs it once and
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
    const [stored] = await this.database.query<{ fingerprint: string }[]>(
      `INSERT INTO gateway.idempotency_keys (key, fingerprint) VALUES ($1, $2)
       ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING fingerprint`,
      [key, fingerprint],
    );
    if (stored?.fingerprint === fingerprint) return key;
    const message = 'This Idempotency-Key was used for a different request. Send a new key.';
    return new Refusal('conflict', 'idempotency_key_reused', message);
  }
}
