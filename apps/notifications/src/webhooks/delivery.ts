import {
  type DeliveryAttempt,
  eventId,
  type EventKey,
  type LoggedEvent,
  type NewEvent,
  type WebhookDelivery,
} from '@playbus/contracts';
import {
  type Change,
  derivedId,
  insertRow,
  type ProjectedEvent,
  updateRow,
} from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

// Neither has data, so a delivery is never itself delivered.
const QUEUED = 'playbus.webhook.queued';
const ADVANCED = 'playbus.webhook.advanced';

@Entity('webhook_deliveries')
export class DeliveryRow {
  static readonly timers = ['dueAt'];

  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') subscriptionId!: string;
  @Column('integer') version!: number;
  @Column('json') event!: EventKey & { type: string };
  @Column('text') status!: WebhookDelivery['status'];
  @Column('json') attempts!: DeliveryAttempt[];
  /** Set while it is pending. During an attempt it is the end of the lease. */
  @Column('timestamptz') dueAt!: Date | null;
  @Column('timestamptz') createdAt!: Date;
}

type Queued = Pick<DeliveryRow, 'id' | 'subscriptionId' | 'event'>;
export type Progress = Pick<DeliveryRow, 'status' | 'attempts'> & { dueAt: string | null };

export function streamOf(id: string): string {
  return `webhook-delivery:${id}`;
}

export function queued(
  subscriptionId: string,
  { stream, version, type }: LoggedEvent,
): NewEvent<Queued> {
  const id = derivedId('webhook-delivery', subscriptionId, stream, version);
  const detail = { id, subscriptionId, event: { stream, version, type } };
  return { stream: streamOf(id), version: 1, type: QUEUED, detail };
}

export function advanced(
  { id, version }: Pick<DeliveryRow, 'id' | 'version'>,
  progress: Progress,
): NewEvent {
  return {
    stream: streamOf(id),
    version: version + 1,
    type: ADVANCED,
    detail: { id, ...progress },
  };
}

export function projectDeliveries({
  type,
  workspaceId,
  version,
  time,
  detail,
}: ProjectedEvent): Change[] {
  if (type === ADVANCED) return [updateRow(DeliveryRow, { ...(detail as Progress), version })];
  if (type !== QUEUED) return [];
  const row = { ...(detail as Queued), workspaceId, version, dueAt: time, createdAt: time };
  return [insertRow(DeliveryRow, { ...row, status: 'pending', attempts: [] })];
}

export function toDelivery(row: DeliveryRow): WebhookDelivery {
  const { id, subscriptionId, event, status, attempts, dueAt, createdAt } = row;
  return {
    id,
    subscriptionId,
    eventId: eventId(event),
    eventType: event.type,
    status,
    attempts,
    nextAttemptAt: dueAt?.toISOString() ?? null,
    createdAt: createdAt.toISOString(),
  };
}
