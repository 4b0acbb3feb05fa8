import { type NewWebhookSource, Refusal, type WebhookSource } from '@playbus/contracts';

export const SOURCE_CREATED = 'webhook_source.create.completed';

/** The detail of each event of a source. The log holds only references to its secrets. */
export interface SourceRecord {
  source: WebhookSource;
  /** The current secret, then the one before it. */
  valueIds: string[];
}

export interface SourceChange {
  type: string;
  detail: SourceRecord;
}

/** `last` is the record of the newest source that has had the name. */
export interface Standing {
  last?: SourceRecord;
  /** The action's key: the id of the source or the secret that it makes. */
  key: string;
  time: string;
}

export function create(
  { last, key, time }: Standing,
  { name, scheme }: NewWebhookSource,
): SourceChange | Refusal {
  if (last && !last.source.revokedAt) {
    const message = `There is already a webhook source "${last.source.name}". Rotate its secret, or revoke it first.`;
    return new Refusal('conflict', 'name_taken', message);
  }
  const unchanged = { rotatedAt: null, previousSecretExpiresAt: null, revokedAt: null };
  const source = { id: key, name, scheme, createdAt: time, ...unchanged };
  return { type: SOURCE_CREATED, detail: { source, valueIds: [key] } };
}

export function rotate(
  { last, key, time }: Standing,
  id: string,
  overlapSeconds: number,
): SourceChange | Refusal {
  if (!isLive(last, id)) return revokedAlready();
  const overlaps = overlapSeconds > 0;
  const expiry = new Date(Date.parse(time) + overlapSeconds * 1000).toISOString();
  const previousSecretExpiresAt = overlaps ? expiry : null;
  const source = { ...last.source, rotatedAt: time, previousSecretExpiresAt };
  const valueIds = [key, ...last.valueIds.slice(0, overlaps ? 1 : 0)];
  return { type: 'webhook_source.rotate.completed', detail: { source, valueIds } };
}

export function revoke({ last, time }: Standing, id: string): SourceChange | Refusal {
  if (!isLive(last, id)) return revokedAlready();
  const source = { ...last.source, previousSecretExpiresAt: null, revokedAt: time };
  return { type: 'webhook_source.revoke.completed', detail: { source, valueIds: [] } };
}

function isLive(last: SourceRecord | undefined, id: string): last is SourceRecord {
  return last?.source.id === id && !last.source.revokedAt;
}

function revokedAlready(): Refusal {
  return new Refusal('conflict', 'source_revoked', 'This webhook source is revoked.');
}
