import type { Notification } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  insertRow,
  jsonBytes,
  type ProjectedEvent,
  updateRow,
} from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { CREATED, READ, WITHDRAWN } from './notification';

@Entity('notifications')
export class NotificationRow {
  @PrimaryColumn('uuid') id!: string;
  @PrimaryColumn('uuid') workspaceId!: string;
  @Column('text') userId!: string;
  @Column('text') title!: string;
  @Column('text') body!: string;
  @Column('text') link!: string | null;
  @Column('text') entityId!: string | null;
  @Column('text') runId!: string | null;
  @Column('integer') bytes!: number;
  @Column('timestamptz') readAt!: Date | null;
  @Column('timestamptz') createdAt!: Date;
}

export function projectNotifications({
  type,
  workspaceId,
  subjectId,
  detail,
}: ProjectedEvent): Change[] {
  if (type === WITHDRAWN) return [deleteRow(NotificationRow, { id: subjectId, workspaceId })];
  const notification = detail as Notification;
  if (type === CREATED) {
    return [
      insertRow(NotificationRow, { ...notification, workspaceId, bytes: jsonBytes(notification) }),
    ];
  }
  if (type !== READ) return [];
  const { id, readAt } = notification;
  return [updateRow(NotificationRow, { id, workspaceId, readAt })];
}

export function toNotification(row: NotificationRow): Notification {
  const { id, userId, title, body, link, entityId, runId, readAt, createdAt } = row;
  return {
    id,
    userId,
    title,
    body,
    link,
    entityId,
    runId,
    readAt: readAt?.toISOString() ?? null,
    createdAt: createdAt.toISOString(),
  };
}
