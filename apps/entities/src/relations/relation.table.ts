import type { JsonObject } from '@playbus/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Stored } from '../records/sql';
import { keepVersions, RecordRow } from '../records/versions';

abstract class RelationColumns extends RecordRow {
  @Column('text') type!: string;
  @Column('text') sourceEntityId!: string;
  @Column('text') targetEntityId!: string;
  @Column('jsonb') metadata!: JsonObject;
}

@Entity('relations')
export class RelationRow extends RelationColumns {
  @Column('integer') version!: number;
}

@Entity('past_relations')
export class PastRelationRow extends RelationColumns {
  @PrimaryColumn('integer') version!: number;
  @Column('timestamptz') endedAt!: Date;
}

export const RELATIONS: Stored = {
  table: 'relations',
  fields: ['type', 'sourceEntityId', 'targetEntityId', 'metadata'],
};

export const projectRelations = keepVersions('relation', RelationRow, PastRelationRow);
