import type { Secret } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  insertRow,
  type ProjectedEvent,
  updateRow,
} from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

export const SECRET_CREATED = 'secret.create.completed';
export const SECRET_UPDATED = 'secret.update.completed';
export const SECRET_DELETED = 'secret.delete.completed';

/** The detail of each event of a secret. The log holds only a reference to the value. */
export interface SecretDetail {
  secret: Secret;
  /** Absent once it is removed. */
  valueId?: string;
}

@Entity('secrets')
export class SecretRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') name!: string;
  @Column('json') hosts!: string[];
  @Column('uuid') valueId!: string;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') updatedAt!: Date;
}

export function toSecret({ id, name, hosts, createdAt, updatedAt }: SecretRow): Secret {
  return {
    id,
    name,
    hosts,
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  };
}

export function projectSecrets({ stream, type, workspaceId, detail }: ProjectedEvent): Change[] {
  if (!stream.startsWith('secret:')) return [];
  const { secret, valueId } = detail as SecretDetail;
  if (!valueId) return [deleteRow(SecretRow, { id: secret.id })];
  const row = { ...secret, workspaceId, valueId };
  return [type === SECRET_CREATED ? insertRow(SecretRow, row) : updateRow(SecretRow, row)];
}
