import { hash } from 'node:crypto';
import { Body, Controller, Header, Param, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type ApiKey, createKey, listKeys, revokeKey } from '@playbus/contracts';
import { checkGrant } from '@playbus/policy';
import { Settings } from '@playbus/service';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type CalledRequest, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { NewKeyDto } from './access.dto';
import { ADMIN } from './admin';
import { secretFor } from './secret-for';

@Controller('keys')
@ApiTags('Access')
export class KeysController {
  constructor(
    private readonly services: Services,
    private readonly settings: Settings,
  ) {}

  @Route('GET', '', 'List API keys, newest first, without their secrets', ADMIN)
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'keys', ApiKey>> {
    return listing('keys', await this.services.ask(listKeys, { workspaceId, ...page }));
  }

  @Route('POST', '', 'Create an API key. Its secret is shown once', ADMIN)
  @Header('cache-control', 'no-store')
  async create(
    @Req() request: CalledRequest,
    @Body() { kind, scopes, name, userId }: NewKeyDto,
  ): Promise<ApiKey & { key: string }> {
    const { caller } = request;
    const wanted = { kind, scopes: [...new Set(scopes)], name, userId };
    unlessRefused(checkGrant(caller, wanted, 'make that key'));
    const key = `pbk_${secretFor(request, this.settings.secretKey).toString('base64url')}`;
    const keyHash = hash('sha256', key, 'hex');
    const made = await this.services.perform(caller, createKey, { ...wanted, keyHash }, wanted);
    return { ...made, key };
  }

  @Route('DELETE', ':id', 'Revoke an API key', ADMIN)
  revoke(@Who() caller: Caller, @Param('id') id: string): Promise<ApiKey> {
    return this.services.perform(caller, revokeKey, { id });
  }
}
