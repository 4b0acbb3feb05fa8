import {
  type ById,
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';

export const WEBHOOK_SCHEMES = ['hmac', 'github', 'stripe', 'slack', 'standard'] as const;
export type WebhookScheme = (typeof WEBHOOK_SCHEMES)[number];

/** An outside sender of webhooks. */
export interface WebhookSource {
  id: string;
  /** Unique, in any letter case, among the workspace's sources that are not revoked. */
  name: string;
  scheme: WebhookScheme;
  createdAt: string;
  rotatedAt: string | null;
  /** Until when the secret from before the last rotation works. */
  previousSecretExpiresAt: string | null;
  revokedAt: string | null;
}

/** A source as the API shows it. */
export interface WebhookSourceView extends WebhookSource {
  url: string;
}

export const INBOUND_OUTCOMES = ['accepted', 'duplicate', 'ping', 'refused'] as const;

/** One request to a source's URL, and what came of it. */
export interface InboundDelivery {
  id: string;
  outcome: (typeof INBOUND_OUTCOMES)[number];
  /** Why it was refused. */
  code: string | null;
  reason: string | null;
  /** The provider's name for what happened. */
  event: string | null;
  deliveryId: string | null;
  /** The event that it became or, for a duplicate, that the first one did. */
  eventId: string | null;
  createdAt: string;
}

export function sourceSecretPurpose(name: string): string {
  return `webhook-source:${name.toLowerCase()}`;
}

/** Sealed for `sourceSecretPurpose(name)`. It must be kept out of the log and the action log. */
interface Sealed {
  sealed: string;
}

export type NewWebhookSource = Pick<WebhookSource, 'name' | 'scheme'> & Sealed;

export interface SourceRotation extends Sealed {
  id: string;
  overlapSeconds: number;
}

export const createWebhookSource = defineVerb<NewWebhookSource, WebhookSource>(
  'definitions',
  'webhook_source.create',
  'access',
);

export const rotateWebhookSource = defineVerb<SourceRotation, WebhookSource>(
  'definitions',
  'webhook_source.rotate',
  'access',
);

export const revokeWebhookSource = defineVerb<{ id: string }, WebhookSource>(
  'definitions',
  'webhook_source.revoke',
  'access',
);

export const listWebhookSources = defineRequest<PageRequest, Page<WebhookSource>>(
  'definitions',
  'webhook_source.list',
);

/** `id` may be a name, which means the newest source that has had it. */
export const findWebhookSource = defineRequest<ById, WebhookSource>(
  'definitions',
  'webhook_source.find',
);

/** What it takes to check a delivery. */
export interface SealedSource extends WebhookSource, InWorkspace {
  secrets: (Sealed & { expiresAt: string | null })[];
}

/** In any workspace: a delivery names only its source. */
export const readSealedSource = defineRequest<{ id: string }, SealedSource>(
  'definitions',
  'webhook_source.read',
);

/** Announced when a source changes, so that gateways forget what they knew. */
export const SOURCES_CHANGED = 'webhook-sources';
