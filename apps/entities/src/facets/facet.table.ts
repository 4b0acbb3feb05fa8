import type { AsOf, InWorkspace, JsonObject } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { type FacetState } from '@playbus/records';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Selection } from '../records/record-reader';
import type { Stored } from '../records/sql';
import { keepVersions, RecordRow } from '../records/versions';

abstract class FacetColumns extends RecordRow {
  @Column('text') entityId!: string;
  /** The same for each spelling of `slug`. */
  @Column('text') kind!: string;
  @Column('text') slug!: string;
  @Column('text') contextEntityId!: string | null;
  @Column('text') status!: string;
  @Column('jsonb') properties!: JsonObject;
}

@Entity('facets')
export class FacetRow extends FacetColumns {
  @Column('integer') version!: number;
}

@Entity('past_facets')
export class PastFacetRow extends FacetColumns {
  @PrimaryColumn('integer') version!: number;
  @Column('timestamptz') endedAt!: Date;
}

export const FACETS: Stored = {
  table: 'facets',
  fields: ['entityId', 'slug', 'contextEntityId', 'status', 'properties'],
  derived: ['kind'],
};

export const projectFacets = keepVersions<FacetState>(
  'entity_facet',
  FacetRow,
  PastFacetRow,
  ({ slug }) => ({ kind: kindKey(slug) }),
);

export function selectFacets(
  { workspaceId, asOf }: InWorkspace & AsOf,
  entityId: string,
  slug?: string,
): Selection {
  return {
    from: FACETS,
    workspaceId,
    asOf,
    where: ({ bind }) => [
      `record.entity_id = ${bind(entityId)}`,
      ...(slug === undefined ? [] : [`record.kind = ${bind(kindKey(slug))}`]),
    ],
  };
}
