import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type ById,
  type Entity,
  type EntityQuery,
  type EntityVersion,
  type Facet,
  findPastFacet,
  type InWorkspace,
  type KindInPeriod,
  measureVersions,
  queryPast,
  readEntityVersions,
  Refusal,
} from '@playbus/contracts';
import { type ClosedFilter, kindKey } from '@playbus/expressions';
import type { FacetState } from '@playbus/records';
import { DataSource } from 'typeorm';
import { ENTITIES } from '../entities/entity.table';
import { selectEntities } from '../entities/select-entities';
import { FACETS } from '../facets/facet.table';
import { RecordReader, type Selection } from '../records/record-reader';
import { stateColumns } from '../records/sql';

const PAGE = { versions: 1000, bytes: 512 * 1024 };

const IN_PERIOD = `(
  SELECT ${stateColumns(ENTITIES, 'record')}, bytes, NULL::timestamptz AS "endedAt"
  FROM entities.entities AS record WHERE workspace_id = $1 AND kind = $2 AND updated_at <= $4
  UNION ALL
  SELECT ${stateColumns(ENTITIES, 'record')}, bytes, ended_at FROM entities.past_entities AS record
  WHERE workspace_id = $1 AND kind = $2 AND updated_at <= $4 AND ended_at > $3
) AS state`;

type Row = Omit<Entity, 'createdAt' | 'updatedAt'> & {
  createdAt: Date;
  updatedAt: Date;
  endedAt: Date | null;
  bytes: number;
  running: number;
};

function valuesOf({ workspaceId, kind, since, until }: KindInPeriod): string[] {
  return [workspaceId, kindKey(kind), since, until];
}

/** What a simulation reads of the past. */
@Controller()
export class PastController {
  constructor(
    private readonly database: DataSource,
    private readonly records: RecordReader,
  ) {}

  @Answers(measureVersions)
  async measure(period: KindInPeriod): Promise<{ versions: number; bytes: number }> {
    const [size] = await this.database.query<[{ versions: number; bytes: number }]>(
      `SELECT count(*) AS versions, coalesce(sum(bytes), 0) AS bytes FROM ${IN_PERIOD}`,
      valuesOf(period),
    );
    return size;
  }

  @Answers(readEntityVersions)
  async versions({
    after,
    ...period
  }: KindInPeriod & { after?: Pick<Entity, 'id' | 'version'> }): Promise<EntityVersion[]> {
    const rows = await this.database.query<Row[]>(
      `SELECT * FROM (
         SELECT *, sum(bytes) OVER (ORDER BY id, version) AS running FROM (
           SELECT * FROM ${IN_PERIOD} WHERE id >= $5 AND (id, version) > ($5, $6)
           ORDER BY id, version LIMIT ${PAGE.versions}
         ) AS page
       ) AS page WHERE running - bytes <= ${PAGE.bytes} ORDER BY id, version`,
      [...valuesOf(period), after?.id ?? '', after?.version ?? 0],
    );
    return rows.map(({ endedAt, bytes: _bytes, running: _running, ...row }) => ({
      entity: {
        ...row,
        createdAt: row.createdAt.toISOString(),
        updatedAt: row.updatedAt.toISOString(),
      },
      endedAt: endedAt?.toISOString() ?? null,
    }));
  }

  @Answers(queryPast)
  async query({
    apart,
    limit,
    filter,
    ...search
  }: InWorkspace & EntityQuery & { asOf: string; apart: string[] }): Promise<
    { entities: Entity[]; others: Entity[] } | Refusal
  > {
    const among = (selection: Selection, test: string): Selection => ({
      ...selection,
      where: (parameters) => [
        ...selection.where(parameters),
        `record.id ${test}(${parameters.bind(apart)}::text[])`,
      ],
      oldestFirst: true,
    });
    const tested = selectEntities({ ...search, filter: filter as unknown as ClosedFilter });
    const [entities, others] = await Promise.all([
      this.records.all<Entity>(among(tested, '<> ALL'), limit),
      apart.length > 0 ? this.records.all<Entity>(among(selectEntities(search), '= ANY')) : [],
    ]);
    if (entities instanceof Refusal) return entities;
    return others instanceof Refusal ? others : { entities, others };
  }

  @Answers(findPastFacet)
  async facet({ workspaceId, id, asOf }: ById & { asOf: string }): Promise<Facet | null> {
    const found = await this.records.first<FacetState>({
      from: FACETS,
      workspaceId,
      asOf,
      where: ({ bind }) => [`record.id = ${bind(id)}`],
    });
    return found ?? null;
  }
}
