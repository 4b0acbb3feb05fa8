import { Injectable } from '@nestjs/common';
import {
  type DefinitionKind,
  type DefinitionReference,
  type DefinitionStatus,
  type JsonObject,
  notFound,
  type Page,
  type PageRequest,
  type Refusal,
  type RunnableKind,
} from '@playbus/contracts';
import { fillPage, isUuid, readPage } from '@playbus/event-store';
import { nameKey, namesOf } from '@playbus/flow';
import { Settings } from '@playbus/service';
import { DataSource, type SelectQueryBuilder } from 'typeorm';
import { type Stored } from './stored';
import { DefinitionRow } from './definition.table';

const MAX_SUGGESTED = 500;

interface Selection extends PageRequest {
  kind?: DefinitionKind;
  /** By default, all but the archived. */
  status?: DefinitionStatus;
}

/** Reads definitions as they are now. */
@Injectable()
export class DefinitionStore {
  constructor(
    private readonly database: DataSource,
    private readonly settings: Settings,
  ) {}

  /** An id wins over a slug, a slug over a name, and anything over what is archived. */
  async find({ workspaceId, kind, reference }: DefinitionReference): Promise<Stored | undefined> {
    const query = (): SelectQueryBuilder<DefinitionRow> => this.select(workspaceId, kind);
    const byId =
      isUuid(reference) &&
      (await query().andWhere('definition.id = :reference', { reference }).getOne());
    if (byId) return toStored(byId);
    const row = await query()
      .andWhere('(definition.nameKey = :key OR definition.slugKey = :key)', {
        key: nameKey(reference),
      })
      .orderBy("definition.status = 'archived'")
      .addOrderBy('definition.slugKey IS DISTINCT FROM :key')
      .addOrderBy('definition.updatedAt', 'DESC')
      .limit(1)
      .getOne();
    return row ? toStored(row) : undefined;
  }

  async get(reference: DefinitionReference): Promise<Stored | Refusal> {
    return (await this.find(reference)) ?? notFound(reference.kind, reference.reference);
  }

  /** Those in use that answer to the document's name or slug. */
  async namesakes(
    workspaceId: string,
    kind: DefinitionKind,
    document: JsonObject,
  ): Promise<Stored[]> {
    const keys = namesOf(document).map(nameKey);
    const rows = await this.inUse(workspaceId, kind)
      .andWhere('(definition.nameKey = ANY(:keys) OR definition.slugKey = ANY(:keys))', { keys })
      .getMany();
    return rows.map(toStored);
  }

  /** For the kinds of which a workspace has few. */
  async all(workspaceId: string, kind: Exclude<DefinitionKind, RunnableKind>): Promise<Stored[]> {
    return (await this.inUse(workspaceId, kind).orderBy('definition.createdAt').getMany()).map(
      toStored,
    );
  }

  /** The active ones that may have a button, oldest first. */
  async withButtons(workspaceId: string): Promise<Stored[]> {
    const rows = await this.select(workspaceId)
      .andWhere("definition.status = 'active'")
      .andWhere(
        `(definition.started_by::jsonb @> '[{"button": true}]'
          OR definition.kind = 'playbook' AND (definition.document -> 'subjectProfile' IS NOT NULL
            OR strpos(definition.document::text, 'context.selected_ids') > 0))`,
      )
      .orderBy('definition.createdAt')
      .addOrderBy('definition.name')
      .getMany();
    return rows.map(toStored);
  }

  /** The newest names, to suggest one in place of a name that is unknown. */
  async names(workspaceId: string, kind: DefinitionKind): Promise<string[]> {
    const rows = await this.inUse(workspaceId, kind)
      .select('definition.name', 'name')
      .addSelect('definition.slugKey', 'slug')
      .orderBy('definition.createdAt', 'DESC')
      .limit(MAX_SUGGESTED)
      .getRawMany<{ name: string; slug: string | null }>();
    return rows.flatMap(({ name, slug }) => (slug ? [name, slug] : [name]));
  }

  async page<Item>(
    { workspaceId, kind, status, ...paging }: Selection,
    view: (stored: Stored) => Item,
  ): Promise<Page<Item> | Refusal> {
    const query = status
      ? this.select(workspaceId, kind).andWhere('definition.status = :status', { status })
      : this.inUse(workspaceId, kind);
    const page = await readPage(
      query.select(['definition.id', 'definition.createdAt']),
      paging,
      (row) => row,
    );
    return fillPage(page, this.settings.limits.outputBytes, async (some) => {
      const rows = await this.select(workspaceId)
        .andWhere('definition.id = ANY(:ids)', { ids: some.map(({ id }) => id) })
        .orderBy({ 'definition.createdAt': 'DESC', 'definition.id': 'DESC' })
        .getMany();
      return rows.map((row) => view(toStored(row)));
    });
  }

  private inUse(workspaceId: string, kind?: DefinitionKind): SelectQueryBuilder<DefinitionRow> {
    return this.select(workspaceId, kind).andWhere("definition.status <> 'archived'");
  }

  private select(workspaceId: string, kind?: DefinitionKind): SelectQueryBuilder<DefinitionRow> {
    return this.database
      .createQueryBuilder(DefinitionRow, 'definition')
      .where(kind ? { workspaceId, kind } : { workspaceId });
  }
}

function toStored(row: DefinitionRow): Stored {
  return {
    ...row,
    document: row.document as JsonObject,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
