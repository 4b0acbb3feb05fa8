import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  eventId,
  type JsonObject,
  Refusal,
  storableText,
  WEBHOOK_RECEIVED,
  type WebhookData,
} from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { Backlog } from '../edge/backlog';
import { deliveryKey } from './deliveries/accepted.table';
import { DeliveryList } from './deliveries/delivery-list';
import { KnownSources, type OpenSource } from './known-sources';
import { readPayload } from './read-payload';
import { RefusalLimit } from './refusal-limit';
import { SCHEMES } from './schemes';
import { type Inbound, unverified, verify } from './verify';

/** One answer for every cause, so that it tells a stranger nothing. */
const UNVERIFIED = unverified(
  'invalid_signature',
  "The signature is missing, wrong or too old, or there is no such source. The source's list of deliveries has the reason.",
);

const MAX_TEXT = 300;

/** Null for an answer without a body. */
type Answer = JsonObject | null;

/** Turns the requests to sources' URLs into events. */
@Injectable()
export class Ingress {
  constructor(
    private readonly sources: KnownSources,
    private readonly deliveries: DeliveryList,
    private readonly log: EventLog,
    private readonly settings: Settings,
    private readonly backlog: Backlog,
    private readonly limit: RefusalLimit,
  ) {}

  async receive(sourceId: string, inbound: Inbound, from: string): Promise<Answer | Refusal> {
    const source = await this.sources.find(sourceId);
    const answer = source ? await this.take(source, inbound) : UNVERIFIED;
    if (!(answer instanceof Refusal)) return answer;
    const limited = answer.kind === 'unauthenticated' ? await this.limit.count(from) : undefined;
    return limited ?? (source ? this.refuse(source, answer) : answer);
  }

  /** For a body that was not read to its end. */
  async refuseOversized(sourceId: string, from: string): Promise<Refusal> {
    const limited = await this.limit.count(from);
    if (limited) return limited;
    const message = `A webhook may hold ${this.settings.limits.eventBytes} bytes (PLAYBUS_MAX_EVENT_BYTES).`;
    const refusal = new Refusal('too_large', 'event_too_large', message);
    const source = await this.sources.find(sourceId);
    return source ? this.refuse(source, refusal) : refusal;
  }

  private async take(source: OpenSource, inbound: Inbound): Promise<Answer | Refusal> {
    if (source.revokedAt) return unverified('source_revoked', 'The source is revoked.');
    const scheme = SCHEMES[source.scheme];
    if (scheme.isUnsignedPing?.(inbound.bytes)) {
      await this.deliveries.note(source.id, { outcome: 'ping' });
      return null;
    }
    const verified = verify(scheme, inbound, source.secrets, Date.now());
    if (verified instanceof Refusal) return verified;
    const payload = readPayload(inbound, this.settings.limits, scheme.wrapsJsonInForm);
    if (payload instanceof Refusal) return payload;

    const { ping, answer, ...names } = scheme.describe(inbound.header, payload);
    const event = names.event ? clipped(names.event) : null;
    const id = names.deliveryId ?? (verified.stamp ? derivedId(verified.stamp) : randomUUID());
    const deliveryId = clipped(id);
    if (ping) {
      await this.deliveries.note(source.id, { outcome: 'ping', event, deliveryId });
      return answer === undefined ? { outcome: 'ping' } : answer;
    }
    const behind = this.backlog.check(source.workspaceId);
    if (behind) return behind;
    const receipt = await this.append(source, id, { event, deliveryId, payload });
    return answer === undefined ? receipt : answer;
  }

  private async append(
    { id: sourceId, workspaceId, name, scheme }: OpenSource,
    id: string,
    { event, deliveryId, payload }: Pick<WebhookData, 'event' | 'deliveryId' | 'payload'>,
  ): Promise<JsonObject> {
    const key = deliveryKey(sourceId, id);
    const source = name.toLowerCase();
    const data = { source, sourceId, scheme, event, deliveryId, payload } satisfies WebhookData;
    const events = [{ ...key, type: WEBHOOK_RECEIVED, data }];
    const appended = await this.log.append({ workspaceId, actor: { kind: 'service' }, events });
    if (appended === 'committed') return { outcome: 'accepted', eventId: eventId(key) };
    const receipt = { outcome: 'duplicate', eventId: eventId(key) } as const;
    await this.deliveries.note(sourceId, { ...receipt, event, deliveryId });
    return receipt;
  }

  private async refuse({ id }: OpenSource, refusal: Refusal): Promise<Refusal> {
    const { kind, code, message } = refusal;
    await this.deliveries.note(id, { outcome: 'refused', code, reason: clipped(message) });
    return kind === 'unauthenticated' ? UNVERIFIED : refusal;
  }
}

function clipped(text: string): string {
  return storableText(text.slice(0, MAX_TEXT));
}
