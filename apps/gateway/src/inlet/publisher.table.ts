import type { NewEvent, Publisher } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('publishers')
export class PublisherRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text') passwordHash!: string;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz', { nullable: true }) revokedAt!: Date | null;
}

const CREATED = 'playbus.publisher.created';
const REVOKED = 'playbus.publisher.revoked';

export interface PublisherChange {
  publisher: Publisher;
  passwordHash: string;
}

export function publisherEvent(detail: PublisherChange): NewEvent<PublisherChange> {
  const { id, revokedAt } = detail.publisher;
  const change = revokedAt ? { version: 2, type: REVOKED } : { version: 1, type: CREATED };
  return { stream: `publisher:${id}`, ...change, detail };
}

export function projectPublishers({ type, detail }: ProjectedEvent): Change[] {
  if (type !== CREATED && type !== REVOKED) return [];
  const { publisher, passwordHash } = detail as PublisherChange;
  const { id, workspaceId, name, createdAt, revokedAt } = publisher;
  return type === CREATED
    ? [insertRow(PublisherRow, { id, workspaceId, name, passwordHash, createdAt, revokedAt })]
    : [updateRow(PublisherRow, { id, revokedAt })];
}

export function natsUser(publisherId: string): string {
  return `publisher-${publisherId}`;
}

export function toPublisher(row: PublisherRow): Publisher {
  const { id, workspaceId, name, createdAt, revokedAt } = row;
  return {
    id,
    workspaceId,
    name,
    user: natsUser(id),
    createdAt: createdAt.toISOString(),
    revokedAt: revokedAt?.toISOString() ?? null,
  };
}
