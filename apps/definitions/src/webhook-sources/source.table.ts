import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { SOURCE_CREATED, type SourceRecord } from './source';

/** A stream holds every source that has had one name, which is what keeps the name unique. */
export const SOURCE_STREAM = 'webhook-source:';

@Entity('webhook_sources')
export class SourceRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') nameKey!: string;
  @Column('json') record!: SourceRecord;
  @Column('timestamptz') createdAt!: Date;
}

export function projectSources({ stream, type, workspaceId, detail }: ProjectedEvent): Change[] {
  if (!stream.startsWith(SOURCE_STREAM)) return [];
  const record = detail as SourceRecord;
  const { id, name, createdAt } = record.source;
  if (type !== SOURCE_CREATED) return [updateRow(SourceRow, { id, record })];
  const nameKey = name.toLowerCase();
  return [insertRow(SourceRow, { id, workspaceId, nameKey, record, createdAt })];
}
