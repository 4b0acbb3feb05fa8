import type { Page, WebhookDelivery, WebhookSubscription } from '@playbus/contracts';
import type { Paging } from '../paging';
import { route, type Transport } from '../transport';

/** Subscriptions that send events out. */
export class WebhooksRoutes {
  constructor(private readonly api: Transport) {}

  list(): Promise<WebhookSubscription[]> {
    return this.api.request('GET', '/webhooks');
  }

  /** Without a `secret`, one is made. */
  create(subscription: {
    url: string;
    eventTypes: string[];
    secret?: string;
  }): Promise<WebhookSubscription & { secret: string }> {
    return this.api.post('/webhooks', subscription);
  }

  remove(id: string): Promise<{ success: true }> {
    return this.api.request('DELETE', route`/webhooks/${id}`);
  }

  deliveries(
    id: string,
    query?: Partial<Pick<WebhookDelivery, 'status'>> & Paging,
  ): Promise<Page<WebhookDelivery>> {
    return this.api.page(route`/webhooks/${id}/deliveries`, 'deliveries', query);
  }

  retry(id: string, deliveryId: string): Promise<WebhookDelivery> {
    return this.api.post(route`/webhooks/${id}/deliveries/${deliveryId}/retry`);
  }
}
