import { Body, Controller, Header, Param, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  createPublisher,
  inletPrefix,
  type IssuedPublisher,
  type ManualStep,
  NATS_ACCOUNT,
  type Publisher,
  publisherAccount,
  revokePublisher,
} from '@playbus/contracts';
import { readPage } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { hash } from 'bcryptjs';
import { DataSource } from 'typeorm';
import { ADMIN } from '../access/admin';
import { secretFor } from '../access/secret-for';
import { type Listing, listing, PageQuery, TextField, WorkspaceDto } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type CalledRequest, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { NatsLogins } from './nats-logins';
import { PublisherRow, toPublisher } from './publisher.table';

/** The least that bcrypt takes. A password is 256 random bits, so a higher cost would only slow NATS. */
const BCRYPT_COST = 4;

class NewPublisherDto extends WorkspaceDto {
  @TextField({ optional: true, description: 'What it is for.' })
  name?: string;
}

@Controller('publishers')
@ApiTags('Access')
export class PublishersController {
  constructor(
    private readonly services: Services,
    private readonly settings: Settings,
    private readonly database: DataSource,
    private readonly logins: NatsLogins,
  ) {}

  @Route('GET', '', 'List publishers, newest first, without their passwords', ADMIN)
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'publishers', Publisher>> {
    const query = this.database.createQueryBuilder(PublisherRow, 'publisher');
    const found = await readPage(query.where({ workspaceId }), page, toPublisher);
    return listing('publishers', unlessRefused(found));
  }

  @Route('POST', '', 'Issue credentials to publish on NATS. The password is shown once', ADMIN)
  @Header('cache-control', 'no-store')
  async create(
    @Req() request: CalledRequest,
    @Body() { name }: NewPublisherDto,
  ): Promise<IssuedPublisher> {
    const { secretKey, natsUrl } = this.settings;
    const password = secretFor(request, secretKey).toString('hex');
    const passwordHash = await hash(password, BCRYPT_COST);
    const args = { name, passwordHash };
    const publisher = await this.services.perform(request.caller, createPublisher, args, { name });
    const { protocol, host } = new URL(natsUrl.split(',')[0] as string);
    return {
      ...publisher,
      url: `${protocol}//${host}`,
      password,
      subjectPrefix: inletPrefix(publisher.workspaceId),
      manualStep: await this.takeEffect({
        instructions: `Playbus does not run this NATS server, so these credentials do not work yet. Add this to "accounts" in the server's configuration, beside the account ${NATS_ACCOUNT} (see docs/publishing.md), and reload it; nats-server 2.9 needs two reloads.`,
        natsConfig: publisherAccount({ ...publisher, passwordHash }),
      }),
    };
  }

  @Route('DELETE', ':id', 'Revoke a publisher, and close its connections', ADMIN)
  async revoke(
    @Who() caller: Caller,
    @Param('id') id: string,
  ): Promise<Publisher & { manualStep?: ManualStep }> {
    const publisher = await this.services.perform(caller, revokePublisher, { id });
    const manualStep = await this.takeEffect({
      instructions: `Playbus does not run this NATS server, so these credentials still work. Remove the account "${publisher.user}" from the server's configuration, and reload it.`,
    });
    return { ...publisher, manualStep };
  }

  /** Gives back what is left for the operator to do. */
  private async takeEffect(byHand: ManualStep): Promise<ManualStep | undefined> {
    await this.logins.update();
    return this.logins.managed ? undefined : byHand;
  }
}
