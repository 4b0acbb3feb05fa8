import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type DeliveryQuery,
  type InWorkspace,
  listWebhookDeliveries,
  listWebhooks,
  type NewSubscription,
  notFound,
  type Page,
  Refusal,
  retryWebhookDelivery,
  type Sealed,
  subscribeWebhook,
  unsubscribeWebhook,
  WEBHOOK_SET_STREAM,
  type WebhookDelivery,
  type WebhookSubscription,
} from '@playbus/contracts';
import { EventLog, isUuid, readPage } from '@playbus/event-store';
import { AddressPolicy } from '@playbus/outbound';
import { DataSource } from 'typeorm';
import { advanced, DeliveryRow, streamOf, toDelivery } from './delivery';
import { decideSubscribe, setChanged, UNSUBSCRIBED } from './subscription';
import { Subscriptions } from './subscriptions';

@Controller()
export class WebhooksController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly subscriptions: Subscriptions,
    private readonly policy: AddressPolicy,
  ) {}

  @Answers(subscribeWebhook)
  async subscribe(
    action: Action<NewSubscription>,
  ): Promise<(WebhookSubscription & Sealed) | Refusal> {
    const { workspaceId, key: id, args } = action;
    const made = await this.log.perform<WebhookSubscription, WebhookSubscription>(action, {
      contends: WEBHOOK_SET_STREAM,
      decide: async (time) => {
        const set = await this.subscriptions.of(workspaceId);
        const decision = decideSubscribe(set, action, time, this.policy);
        // Before the commit, so that no subscription is ever without its secret.
        if (!(decision instanceof Refusal)) {
          await this.subscriptions.keepSecret(workspaceId, id, args.sealedSecret);
        }
        return decision;
      },
      recall: ({ detail }) => detail,
    });
    if (made instanceof Refusal) return made;
    const sealedSecret = await this.subscriptions.sealedSecret(workspaceId, id);
    return sealedSecret ? { ...made, sealedSecret } : notFound('webhook', id);
  }

  @Answers(unsubscribeWebhook)
  async unsubscribe(action: Action<{ id: string }>): Promise<null | Refusal> {
    const { workspaceId, args } = action;
    const outcome = await this.log.perform(action, {
      contends: WEBHOOK_SET_STREAM,
      decide: async () => {
        const set = await this.subscriptions.of(workspaceId);
        const found = set.byId.get(args.id)?.subscription;
        if (!found) return notFound('webhook', args.id);
        return { events: [setChanged(set, UNSUBSCRIBED, found)], result: null };
      },
      recall: () => null,
    });
    if (outcome === null) await this.subscriptions.forgetSecret(workspaceId, args.id);
    return outcome;
  }

  @Answers(listWebhooks)
  async list({ workspaceId }: InWorkspace): Promise<WebhookSubscription[]> {
    const { byId } = await this.subscriptions.of(workspaceId);
    return [...byId.values()].map(({ subscription }) => subscription).reverse();
  }

  @Answers(listWebhookDeliveries)
  async deliveries({
    workspaceId,
    id,
    status,
    ...page
  }: DeliveryQuery): Promise<Page<WebhookDelivery> | Refusal> {
    if (!(await this.subscriptions.find(workspaceId, id))) return notFound('webhook', id);
    const query = this.database
      .createQueryBuilder(DeliveryRow, 'delivery')
      .where({ workspaceId, subscriptionId: id, ...(status && { status }) });
    return readPage(query, page, toDelivery);
  }

  @Answers(retryWebhookDelivery)
  async retry(
    action: Action<{ id: string; deliveryId: string }>,
  ): Promise<WebhookDelivery | Refusal> {
    const { workspaceId, args } = action;
    const subscription = await this.subscriptions.find(workspaceId, args.id);
    if (!subscription) return notFound('webhook', args.id);
    if (!isUuid(args.deliveryId)) return notFound('delivery', args.deliveryId);
    const where = { workspaceId, subscriptionId: args.id, id: args.deliveryId };
    const rows = this.database.getRepository(DeliveryRow);
    return this.log.perform(action, {
      contends: streamOf(args.deliveryId),
      decide: async (time) => {
        const row = await rows.findOneBy(where);
        if (!row) return notFound('delivery', args.deliveryId);
        if (row.status === 'delivered') {
          return new Refusal(
            'conflict',
            'already_delivered',
            'The endpoint has taken this delivery.',
          );
        }
        if (!subscription.active) {
          const message =
            'The endpoint answered 410, which ended this subscription. Make a new one.';
          return new Refusal('conflict', 'webhook_inactive', message);
        }
        return {
          events: [advanced(row, { status: 'pending', attempts: row.attempts, dueAt: time })],
          result: toDelivery({ ...row, status: 'pending', dueAt: new Date(time) }),
        };
      },
      recall: async () => toDelivery(await rows.findOneByOrFail(where)),
    });
  }
}
