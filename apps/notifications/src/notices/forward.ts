import type { NewEvent, Notification } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  derivedId,
  insertRow,
  type ProjectedEvent,
} from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

const QUEUED = 'playbus.forward.queued';
const ENDED = 'playbus.forward.ended';

/** A notice waits this long for others to share its message. */
const GATHER_MS = 3000;

/** A notice that has yet to go out by email or Slack. */
@Entity('forwards')
export class ForwardRow {
  static readonly timers = ['digestId', 'attempts', 'dueAt'];

  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') notificationId!: string;
  @Column('text') userId!: string;
  @Column('text') channel!: 'email' | 'slack';
  /** The message that it is part of. Set at the first attempt, so that each says the same. */
  @Column('uuid') digestId!: string | null;
  @Column('integer') attempts!: number;
  /** During an attempt it is the end of the lease. */
  @Column('timestamptz') dueAt!: Date;
}

type Queued = Pick<ForwardRow, 'id' | 'notificationId' | 'userId' | 'channel'>;

export function forwardQueued(
  { id: notificationId, userId }: Notification,
  channel: ForwardRow['channel'],
): NewEvent<Queued> {
  const id = derivedId('forward', notificationId, userId, channel);
  return {
    stream: `forward:${id}`,
    version: 1,
    type: QUEUED,
    detail: { id, notificationId, userId, channel },
  };
}

/** `error` says why it was given up. */
export function forwardEnded(id: string, error?: string): NewEvent {
  return { stream: `forward:${id}`, version: 2, type: ENDED, detail: { id, error } };
}

export function projectForwards({ type, workspaceId, time, detail }: ProjectedEvent): Change[] {
  const forward = detail as Queued;
  if (type === ENDED) return [deleteRow(ForwardRow, { id: forward.id })];
  if (type !== QUEUED) return [];
  const dueAt = new Date(Date.parse(time) + GATHER_MS).toISOString();
  return [insertRow(ForwardRow, { ...forward, workspaceId, digestId: null, attempts: 0, dueAt })];
}
