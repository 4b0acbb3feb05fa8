import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type ApiKey,
  createKey,
  listKeys,
  type NewKey,
  notFound,
  type Page,
  type PageRequest,
  Refusal,
  revokeKey,
} from '@playbus/contracts';
import { EventLog, isUuid, readPage } from '@playbus/event-store';
import { checkEnabled } from '@playbus/policy';
import { DataSource, type SelectQueryBuilder } from 'typeorm';
import { CurrentRights } from '../users/current-rights';
import { Users } from '../users/users';
import { KeyHashes } from './key-hashes';
import { keyCreated, keyRevoked, KeyRow, toApiKey } from './key.table';

const SECRET_GONE = new Refusal(
  'conflict',
  'key_not_repeatable',
  'The key that this Idempotency-Key made is revoked, or its secret cannot be shown again. Send a new Idempotency-Key.',
);

@Controller()
export class KeysController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly hashes: KeyHashes,
    private readonly users: Users,
    private readonly rights: CurrentRights,
  ) {}

  @Answers(listKeys)
  list(request: PageRequest): Promise<Page<ApiKey> | Refusal> {
    return readPage(this.keysOf(request.workspaceId), request, toApiKey);
  }

  /** Answers only with a key that `keyHash` opens, also when the action is a repeat. */
  @Answers(createKey)
  async create(action: Action<NewKey & { keyHash: string }>): Promise<ApiKey | Refusal> {
    const { workspaceId, actor, key: id, args } = action;
    const { kind, scopes, name = null, userId = actor.userId ?? '', keyHash } = args;
    const user = await this.users.find(workspaceId, userId);
    if (!user) return notFound('user', userId);
    const disabled = checkEnabled(user, 'conflict');
    if (disabled) return disabled;
    if (!(await this.hashes.keep(id, keyHash))) return SECRET_GONE;
    return this.log.execute(action, {
      contends: id,
      decide: async (createdAt) => {
        const made = await this.find(workspaceId, id);
        if (made) return made.revokedAt ? SECRET_GONE : { events: [], result: made };
        const owned = { id, workspaceId, name, kind, userId: user.id, scopes };
        const key = { ...owned, createdAt, revokedAt: null };
        return { events: [keyCreated(key)], result: key };
      },
    });
  }

  @Answers(revokeKey)
  revoke(action: Action<{ id: string }>): Promise<ApiKey | Refusal> {
    const { id } = action.args;
    const change = this.log.execute(action, {
      contends: id,
      decide: async (revokedAt) => {
        const key = await this.find(action.workspaceId, id);
        if (!key) return notFound('key', id);
        if (key.revokedAt) return { events: [], result: key };
        const revoked = { ...key, revokedAt };
        return { events: [keyRevoked(revoked)], result: revoked };
      },
    });
    return this.rights.changedBy(change);
  }

  private keysOf(workspaceId: string): SelectQueryBuilder<KeyRow> {
    return this.database.createQueryBuilder(KeyRow, 'apiKey').where({ workspaceId });
  }

  private async find(workspaceId: string, id: string): Promise<ApiKey | undefined> {
    const row = isUuid(id) && (await this.keysOf(workspaceId).andWhere({ id }).getOne());
    return row ? toApiKey(row) : undefined;
  }
}
