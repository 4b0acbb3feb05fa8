import { eventId, type EventKey, WEBHOOK_RECEIVED, type WebhookData } from '@playbus/contracts';
import { type Change, derivedId, insertRow, type ProjectedEvent } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

const STREAM = 'delivery:';

/** A delivery is a stream of its own, which is what makes a repeated id a duplicate. */
export function deliveryKey(sourceId: string, deliveryId: string): EventKey {
  return { stream: STREAM + derivedId(sourceId, deliveryId), version: 1 };
}

/** Lets a source's deliveries be listed without reading their bodies. */
@Entity('accepted_deliveries')
export class AcceptedDeliveryRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') sourceId!: string;
  @Column('text', { nullable: true }) event!: string | null;
  @Column('text') deliveryId!: string;
  @Column('text') eventId!: string;
  @Column('timestamptz') createdAt!: Date;
}

export function projectDeliveries(logged: ProjectedEvent): Change[] {
  if (logged.type !== WEBHOOK_RECEIVED || logged.actor.imported) return [];
  const { sourceId, event, deliveryId } = logged.data as unknown as WebhookData;
  const id = logged.stream.slice(STREAM.length);
  const row = { id, sourceId, event, deliveryId, eventId: eventId(logged), createdAt: logged.time };
  return [insertRow(AcceptedDeliveryRow, row)];
}
