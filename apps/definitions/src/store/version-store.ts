import { Injectable } from '@nestjs/common';
import {
  type ById,
  INVALID_CURSOR,
  type JsonObject,
  notFound,
  type Page,
  type PageRequest,
  type Refusal,
  stringifyJson,
  type VersionContent,
  type VersionRef,
  type VersionSummary,
} from '@playbus/contracts';
import { isUuid } from '@playbus/event-store';
import { DataSource, LessThan } from 'typeorm';
import type { State } from './stored';
import { VersionRow } from './definition.table';

/** Reads the versions of definitions, which never change. */
@Injectable()
export class VersionStore {
  constructor(private readonly database: DataSource) {}

  async documents(wanted: VersionRef[]): Promise<(JsonObject | null)[]> {
    const rows = await this.database.query<{ document: JsonObject | null }[]>(
      `SELECT (
         SELECT document FROM definitions.versions
         WHERE definition_id = wanted.id AND version = wanted.version AND workspace_id = "workspaceId"
       ) FROM ROWS FROM (json_to_recordset($1) AS (id uuid, version integer, "workspaceId" uuid))
         WITH ORDINALITY AS wanted ORDER BY ordinality`,
      [stringifyJson(wanted)],
    );
    return rows.map(({ document }) => document);
  }

  async get({ workspaceId, id }: ById, version: number): Promise<VersionContent | Refusal> {
    const row =
      isUuid(id) &&
      (await this.database.manager.findOneBy(VersionRow, {
        workspaceId,
        definitionId: id,
        version,
      }));
    if (!row) return notFound('version', `${version}`);
    return { ...toSummary(row), document: row.document as JsonObject, source: row.source };
  }

  /** Newest first. The cursor is the last version of the page before. */
  async page(
    { id, version: total }: State,
    { limit, cursor }: PageRequest,
  ): Promise<Page<VersionSummary> | Refusal> {
    if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) return INVALID_CURSOR;
    const rows = await this.database.manager.find(VersionRow, {
      select: { version: true, savedBy: true, savedAt: true, restoredFrom: true },
      where: { definitionId: id, version: LessThan(Number(cursor ?? total + 1)) },
      order: { version: 'DESC' },
      take: limit,
    });
    const last = rows.at(-1)?.version ?? 1;
    return { items: rows.map(toSummary), total, nextCursor: last > 1 ? `${last}` : null };
  }
}

function toSummary({ version, savedBy, savedAt, restoredFrom }: VersionRow): VersionSummary {
  return { version, savedBy, savedAt: savedAt.toISOString(), restoredFrom };
}
