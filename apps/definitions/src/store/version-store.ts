import { Injectable } from '@nestjs/common';
import {
  type ById,
  invalidField,
  type JsonObject,
  notFound,
  type Page,
  type PageRequest,
  type Refusal,
  type VersionContent,
  type VersionSummary,
} from '@playbus/contracts';
import { isUuid } from '@playbus/event-store';
import { DataSource, LessThan } from 'typeorm';
import type { State } from './stored';
import { VersionRow } from './tables';

/** Reads the versions of definitions, which never change. */
@Injectable()
export class VersionStore {
  constructor(private readonly database: DataSource) {}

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
    if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) {
      const message = 'cursor must be the nextCursor of an earlier page.';
      return invalidField('cursor', 'invalid_cursor', message);
    }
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
