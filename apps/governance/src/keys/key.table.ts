import type { ApiKey, KeyKind, NewEvent, Scope } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('keys')
export class KeyRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text') kind!: KeyKind;
  @Column('uuid') userId!: string;
  @Column('json') scopes!: Scope[];
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz', { nullable: true }) revokedAt!: Date | null;
}

const CREATED = 'playbus.key.created';
const REVOKED = 'playbus.key.revoked';

export function keyCreated(key: ApiKey): NewEvent<ApiKey> {
  return { stream: `key:${key.id}`, version: 1, type: CREATED, detail: key };
}

export function keyRevoked(key: ApiKey): NewEvent<ApiKey> {
  return { stream: `key:${key.id}`, version: 2, type: REVOKED, detail: key };
}

export function projectKeys({ type, detail }: ProjectedEvent): Change[] {
  if (type === CREATED) return [insertRow(KeyRow, { ...(detail as ApiKey) })];
  if (type === REVOKED) return [updateRow(KeyRow, { ...(detail as ApiKey) })];
  return [];
}

export function toApiKey({ createdAt, revokedAt, ...rest }: KeyRow): ApiKey {
  return {
    ...rest,
    createdAt: createdAt.toISOString(),
    revokedAt: revokedAt?.toISOString() ?? null,
  };
}
