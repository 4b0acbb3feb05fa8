import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Action,
  type ById,
  notFound,
  type Page,
  type PageRequest,
  Refusal,
  type SealedSource,
  SOURCES_CHANGED,
  type WebhookSource,
} from '@playbus/contracts';
import { derivedId, EventLog, isUuid, readPage } from '@playbus/event-store';
import { DataSource, type Repository } from 'typeorm';
import { SecretValues } from '../secrets/secret-values';
import type { SourceChange, SourceRecord, Standing } from './source';
import { SOURCE_STREAM, SourceRow } from './source.table';

/** Names a source's stream, and its secrets among the sealed values. */
function holderOf(workspaceId: string, name: string): string {
  return derivedId('webhook-source', workspaceId, name.toLowerCase());
}

@Injectable()
export class WebhookSources {
  private readonly rows: Repository<SourceRow>;

  constructor(
    database: DataSource,
    private readonly log: EventLog,
    private readonly values: SecretValues,
    private readonly bus: Bus,
  ) {
    this.rows = database.getRepository(SourceRow);
  }

  list(request: PageRequest): Promise<Page<WebhookSource> | Refusal> {
    const rows = this.rows.createQueryBuilder('source').where({ workspaceId: request.workspaceId });
    return readPage(rows, request, ({ record }) => record.source);
  }

  async names(workspaceId: string): Promise<Pick<WebhookSource, 'id' | 'name'>[]> {
    const rows = await this.rows.findBy({ workspaceId });
    return rows.flatMap(({ id, nameKey: name, record }) =>
      record.source.revokedAt ? [] : { id, name },
    );
  }

  async find({ workspaceId, id }: ById): Promise<WebhookSource | Refusal> {
    const row = isUuid(id) && (await this.rows.findOneBy({ workspaceId, id }));
    const record = row ? row.record : await this.newest(workspaceId, id);
    return record?.source ?? notFound('webhook source', id);
  }

  async sealed(id: string): Promise<SealedSource | Refusal> {
    const row = isUuid(id) && (await this.rows.findOneBy({ id }));
    if (!row) return notFound('webhook source', id);
    const { workspaceId, record } = row;
    const { source, valueIds } = record;
    const values = await this.values.held(holderOf(workspaceId, source.name), valueIds);
    const secrets = values.map(({ id: valueId, sealed }) => ({
      sealed,
      expiresAt: valueId === valueIds[0] ? null : source.previousSecretExpiresAt,
    }));
    return { ...source, workspaceId, secrets };
  }

  /** Commits a change to the source of this name, with the action's new secret if it has one. */
  async change(
    action: Action<{ sealed?: string }>,
    name: string,
    decide: (standing: Standing) => SourceChange | Refusal,
  ): Promise<WebhookSource | Refusal> {
    const { workspaceId, key, args } = action;
    const holder = holderOf(workspaceId, name);
    const stream = SOURCE_STREAM + holder;
    const result = await this.log.perform<WebhookSource, SourceRecord>(action, {
      contends: stream,
      recall: ({ detail }) => detail.source,
      decide: async (time) => {
        const last = await this.log.last<SourceRecord>(workspaceId, stream);
        const change = decide({ last: last?.detail, key, time });
        if (change instanceof Refusal) return change;
        const version = (last?.version ?? 0) + 1;
        // A late repeat must not store its secret again.
        if (args.sealed && !(await this.log.madeBy(workspaceId, key))) {
          await this.values.offer(holder, key, version, args.sealed);
        }
        return { events: [{ stream, version, ...change }], result: change.detail.source };
      },
    });
    this.bus.announce(SOURCES_CHANGED);
    const last = await this.log.last<SourceRecord>(workspaceId, stream);
    if (last) await this.values.erase(holder, last.version, last.detail.valueIds);
    return result;
  }

  private async newest(workspaceId: string, name: string): Promise<SourceRecord | undefined> {
    const stream = SOURCE_STREAM + holderOf(workspaceId, name);
    return (await this.log.last<SourceRecord>(workspaceId, stream))?.detail;
  }
}
