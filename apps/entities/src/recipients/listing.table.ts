import type { Entity as EntityState } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  derivedId,
  insertRow,
  type ProjectedEvent,
} from '@playbus/event-store';
import { kindKey } from '@playbus/expressions';
import { listedIn, streamOf, type Transition } from '@playbus/records';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One row for each address and phone number of an entity, since any kind may serve as a list. */
@Entity('listings')
export class ListingRow {
  @PrimaryColumn('uuid') key!: string;
  @PrimaryColumn('text') entityId!: string;
  @Column('uuid') workspaceId!: string;
}

export function listingKey(workspaceId: string, kind: string, recipient: string): string {
  return derivedId(workspaceId, kindKey(kind), recipient);
}

export function projectListings({ stream, detail }: ProjectedEvent): Change[] {
  if (!stream.startsWith(streamOf('entity', ''))) return [];
  const { before, after } = detail as Transition<EntityState>;
  const { workspaceId, profileSlug, id: entityId } = (after ?? before) as EntityState;
  const onlyIn = (these: Set<string>, those: Set<string>): ListingRow[] =>
    [...these]
      .filter((recipient) => !those.has(recipient))
      .map((recipient) => ({
        key: listingKey(workspaceId, profileSlug, recipient),
        entityId,
        workspaceId,
      }));
  const [old, fresh] = [listedIn(before?.properties ?? {}), listedIn(after?.properties ?? {})];
  return [
    ...onlyIn(old, fresh).map((row) => deleteRow(ListingRow, row)),
    ...onlyIn(fresh, old).map((row) => insertRow(ListingRow, row)),
  ];
}
