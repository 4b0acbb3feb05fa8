import { randomBytes } from 'node:crypto';
import { Body, Controller, Header, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  DELIVERY_STATUSES,
  listWebhookDeliveries,
  listWebhooks,
  retryWebhookDelivery,
  subscribeWebhook,
  unsubscribeWebhook,
  WEBHOOK_SECRET,
  type WebhookDelivery,
  type WebhookSubscription,
} from '@playbus/contracts';
import { Vault } from '@playbus/vault';
import { ADMIN } from '../access/admin';
import {
  ChoiceField,
  Field,
  type Listing,
  listing,
  MustBe,
  PageQuery,
  TextField,
  WorkspaceDto,
} from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

const MAX_PATTERNS = 100;

class NewWebhookDto extends WorkspaceDto {
  @TextField({ max: 2000 })
  url!: string;

  @Field(
    { type: [String], minItems: 1, maxItems: MAX_PATTERNS },
    MustBe(
      `a list of 1 to ${MAX_PATTERNS} event types or patterns`,
      (value) =>
        Array.isArray(value) &&
        value.length > 0 &&
        value.length <= MAX_PATTERNS &&
        value.every((one) => typeof one === 'string'),
    ),
  )
  eventTypes!: string[];

  @TextField({ optional: true, description: 'Signs each delivery. Generated if left out.' })
  secret?: string;
}

class DeliveriesQuery extends PageQuery {
  @ChoiceField(DELIVERY_STATUSES, { optional: true })
  status?: WebhookDelivery['status'];
}

@Controller('webhooks')
@ApiTags('Webhooks')
export class WebhooksController {
  constructor(
    private readonly services: Services,
    private readonly vault: Vault,
  ) {}

  @Route('POST', '', 'Subscribe a URL to events. Its secret is shown once', {
    ...ADMIN,
    status: 201,
  })
  @Header('cache-control', 'no-store')
  async create(
    @Who() caller: Caller,
    @Body()
    { url, eventTypes, secret = `whsec_${randomBytes(32).toString('base64')}` }: NewWebhookDto,
  ): Promise<WebhookSubscription & { secret: string }> {
    const { workspaceId } = caller;
    const { sealedSecret, ...made } = await this.services.perform(
      caller,
      subscribeWebhook,
      { url, eventTypes, sealedSecret: this.vault.seal(workspaceId, WEBHOOK_SECRET, secret) },
      // A receiver's path is often a credential, and developers can read the action log.
      { host: URL.parse(url)?.host, eventTypes },
    );
    return { ...made, secret: this.vault.open(workspaceId, WEBHOOK_SECRET, sealedSecret) };
  }

  @Route('GET', '', 'List webhook subscriptions, newest first, without their secrets', ADMIN)
  list(@Who() { workspaceId }: Caller): Promise<WebhookSubscription[]> {
    return this.services.ask(listWebhooks, { workspaceId });
  }

  @Route(
    'DELETE',
    ':id',
    'Delete a webhook subscription, and drop what it has yet to deliver',
    ADMIN,
  )
  async delete(@Who() caller: Caller, @Param('id') id: string): Promise<{ success: true }> {
    await this.services.perform(caller, unsubscribeWebhook, { id });
    return { success: true };
  }

  @Route('GET', ':id/deliveries', "List a subscription's deliveries, newest first", ADMIN)
  async deliveries(
    @Who() { workspaceId }: Caller,
    @Param('id') id: string,
    @Query() { status, page }: DeliveriesQuery,
  ): Promise<Listing<'deliveries', WebhookDelivery>> {
    const request = { workspaceId, id, status, ...page };
    return listing('deliveries', await this.services.ask(listWebhookDeliveries, request));
  }

  @Route('POST', ':id/deliveries/:deliveryId/retry', 'Try a delivery again now', ADMIN)
  retry(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Param('deliveryId') deliveryId: string,
  ): Promise<WebhookDelivery> {
    return this.services.perform(caller, retryWebhookDelivery, { id, deliveryId });
  }
}
