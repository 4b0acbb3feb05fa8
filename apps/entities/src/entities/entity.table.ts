import type { Entity as EntityState, JsonObject } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Stored } from '../records/sql';
import { keepVersions, RecordRow } from '../records/versions';

abstract class EntityColumns extends RecordRow {
  /** The same for each spelling of `profileSlug`. */
  @Column('text') kind!: string;
  @Column('text') profileSlug!: string;
  @Column('text') title!: string;
  @Column('text') description!: string | null;
  @Column('jsonb') properties!: JsonObject;
  @Column('jsonb') changedAt!: JsonObject;
  @Column('text') userId!: string | null;
}

@Entity('entities')
export class EntityRow extends EntityColumns {
  @Column('integer') version!: number;
}

@Entity('past_entities')
export class PastEntityRow extends EntityColumns {
  @PrimaryColumn('integer') version!: number;
  @Column('timestamptz') endedAt!: Date;
}

export const ENTITIES: Stored = {
  table: 'entities',
  fields: ['profileSlug', 'title', 'description', 'properties', 'changedAt', 'userId'],
  derived: ['kind'],
};

export const projectEntities = keepVersions<EntityState>(
  'entity',
  EntityRow,
  PastEntityRow,
  ({ profileSlug }) => ({ kind: kindKey(profileSlug) }),
);
