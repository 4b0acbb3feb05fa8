import { randomUUID } from 'node:crypto';
import { Body, Controller, Header, Param, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  createWebhookSource,
  findWebhookSource,
  type InboundDelivery,
  invalidField,
  listWebhookSources,
  MASK,
  revokeWebhookSource,
  rotateWebhookSource,
  sourceSecretPurpose,
  type WebhookSource,
  type WebhookSourceView,
} from '@playbus/contracts';
import { Settings } from '@playbus/service';
import { Vault } from '@playbus/vault';
import { ADMIN } from '../access/admin';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { publicUrl } from '../edge/public-url';
import { type CalledRequest, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { DeliveryList } from './deliveries/delivery-list';
import { INBOUND_PATH } from './inbound-route';
import { SCHEMES } from './schemes';
import {
  DEFAULT_OVERLAP_SECONDS,
  InboundDeliveryQuery,
  NewSourceDto,
  RotationDto,
} from './source.dto';

type WithSecret = WebhookSourceView & { secret: string };

@Controller('webhook-sources')
@ApiTags('Webhook sources')
export class SourcesController {
  constructor(
    private readonly services: Services,
    private readonly deliveries: DeliveryList,
    private readonly vault: Vault,
    private readonly settings: Settings,
  ) {}

  @Route('GET', '', 'List webhook sources, newest first, without their secrets', ADMIN)
  async list(
    @Req() request: CalledRequest,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'webhookSources', WebhookSourceView>> {
    const { workspaceId } = request.caller;
    const found = await this.services.ask(listWebhookSources, { workspaceId, ...page });
    const items = found.items.map((source) => this.view(request, source));
    return listing('webhookSources', { ...found, items });
  }

  @Route('POST', '', 'Create a URL that takes signed POSTs. Its secret is shown once', ADMIN)
  @Header('cache-control', 'no-store')
  async create(@Req() request: CalledRequest, @Body() body: NewSourceDto): Promise<WithSecret> {
    const shown = { name: body.name, scheme: body.scheme };
    const { secret, sealed } = this.secretFor(request, shown, body.secret);
    const source = await this.services.perform(
      request.caller,
      createWebhookSource,
      { ...shown, sealed },
      { ...shown, secret: MASK },
    );
    return { ...this.view(request, source), secret };
  }

  @Route('GET', ':id', 'Read a webhook source, by id or name', ADMIN)
  async read(@Req() request: CalledRequest, @Param('id') id: string): Promise<WebhookSourceView> {
    return this.view(request, await this.find(request.caller, id));
  }

  @Route('POST', ':id/rotate', 'Replace the secret. The old one works through the overlap', ADMIN)
  @Header('cache-control', 'no-store')
  async rotate(
    @Req() request: CalledRequest,
    @Param('id') id: string,
    @Body() body: RotationDto,
  ): Promise<WithSecret> {
    const source = await this.find(request.caller, id);
    const { secret, sealed } = this.secretFor(request, source, body.secret);
    const shown = { id: source.id, overlapSeconds: body.overlapSeconds ?? DEFAULT_OVERLAP_SECONDS };
    const rotated = await this.services.perform(
      request.caller,
      rotateWebhookSource,
      { ...shown, sealed },
      { ...shown, secret: MASK },
    );
    return { ...this.view(request, rotated), secret };
  }

  @Route('DELETE', ':id', 'Revoke a webhook source, and erase its secrets', ADMIN)
  async revoke(@Req() request: CalledRequest, @Param('id') id: string): Promise<WebhookSourceView> {
    const revoked = await this.services.perform(request.caller, revokeWebhookSource, { id });
    return this.view(request, revoked);
  }

  @Route('GET', ':id/deliveries', 'List what came to a source, with each outcome', ADMIN)
  async listDeliveries(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Query() { outcome, page }: InboundDeliveryQuery,
  ): Promise<Listing<'deliveries', InboundDelivery>> {
    const source = await this.find(caller, id);
    const deliveries = await this.deliveries.read(source.id, outcome, page);
    return listing('deliveries', unlessRefused(deliveries));
  }

  private find({ workspaceId }: Caller, id: string): Promise<WebhookSource> {
    return this.services.ask(findWebhookSource, { workspaceId, id });
  }

  private view(request: CalledRequest, source: WebhookSource): WebhookSourceView {
    const base = publicUrl(this.settings, request);
    return { ...source, url: `${base}${INBOUND_PATH}/${source.id}` };
  }

  /** One that is made here is derived, so that a repeat of the request gets the same. */
  private secretFor(
    { caller, headers }: CalledRequest,
    { name, scheme }: Pick<WebhookSource, 'name' | 'scheme'>,
    given?: string,
  ): { secret: string; sealed: string } {
    const seed = `webhook-source ${caller.requestKey ?? randomUUID()} ${headers.authorization}`;
    const secret = given ?? `whsec_${this.vault.fingerprint(seed)}`;
    if (SCHEMES[scheme].key && !SCHEMES[scheme].key(secret)) {
      const message = `A secret of the scheme ${scheme} is "whsec_" and then Base64.`;
      throw new Refused(invalidField('secret', 'invalid_field', message));
    }
    const sealed = this.vault.seal(caller.workspaceId, sourceSecretPurpose(name), secret);
    return { secret, sealed };
  }
}
