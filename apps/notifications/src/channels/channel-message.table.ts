import type { ChannelMessage, JsonObject } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  insertRow,
  jsonBytes,
  type ProjectedEvent,
} from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { POSTED, WITHDRAWN } from './channel-message';

@Entity('channel_messages')
export class ChannelMessageRow {
  @PrimaryColumn('uuid') id!: string;
  @PrimaryColumn('uuid') workspaceId!: string;
  @Column('text') channelId!: string;
  @Column('text') content!: string;
  @Column('json') metadata!: JsonObject;
  @Column('text') userId!: string | null;
  @Column('text') runId!: string | null;
  @Column('integer') bytes!: number;
  @Column('timestamptz') createdAt!: Date;
}

export function projectChannelMessages({
  type,
  workspaceId,
  subjectId,
  detail,
}: ProjectedEvent): Change[] {
  if (type === WITHDRAWN) return [deleteRow(ChannelMessageRow, { id: subjectId, workspaceId })];
  if (type !== POSTED) return [];
  const message = detail as ChannelMessage;
  return [insertRow(ChannelMessageRow, { ...message, workspaceId, bytes: jsonBytes(message) })];
}

export function toChannelMessage(row: ChannelMessageRow): ChannelMessage {
  const { id, channelId, content, metadata, userId, runId, createdAt } = row;
  return { id, channelId, content, metadata, userId, runId, createdAt: createdAt.toISOString() };
}
