import {
  type ById,
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';

export interface WebhookSubscription {
  id: string;
  url: string;
  /** Event patterns. */
  eventTypes: string[];
  /** False once its endpoint has answered 410. */
  active: boolean;
  createdAt: string;
}

/** The purpose for which the vault seals a subscription's signing secret. */
export const WEBHOOK_SECRET = 'webhook-subscription';

export interface Sealed {
  sealedSecret: string;
}

export type NewSubscription = Pick<WebhookSubscription, 'url' | 'eventTypes'> & Sealed;

/** Its risk is that of a key, since it lets events out. A repeat answers with the first secret. */
export const subscribeWebhook = defineVerb<NewSubscription, WebhookSubscription & Sealed>(
  'notifications',
  'webhook.create',
  'access',
);

export const unsubscribeWebhook = defineVerb<{ id: string }, null>(
  'notifications',
  'webhook.delete',
  'access',
);

/** Newest first. */
export const listWebhooks = defineRequest<InWorkspace, WebhookSubscription[]>(
  'notifications',
  'webhook.list',
);

export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const;

export interface DeliveryAttempt {
  at: string;
  /** Null if no answer came. */
  responseStatus: number | null;
  error: string | null;
  durationMs: number;
}

export interface WebhookDelivery {
  /** Sent as `webhook-id`. */
  id: string;
  subscriptionId: string;
  eventId: string;
  eventType: string;
  status: (typeof DELIVERY_STATUSES)[number];
  /** Oldest first. */
  attempts: DeliveryAttempt[];
  nextAttemptAt: string | null;
  createdAt: string;
}

export type DeliveryQuery = PageRequest & ById & { status?: WebhookDelivery['status'] };

/** `id` is the subscription's. */
export const listWebhookDeliveries = defineRequest<DeliveryQuery, Page<WebhookDelivery>>(
  'notifications',
  'webhook.deliveries',
);

/** Makes a delivery that is pending or has failed due now. */
export const retryWebhookDelivery = defineVerb<{ id: string; deliveryId: string }, WebhookDelivery>(
  'notifications',
  'webhook.retry',
  'access',
);
