import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  listSecrets,
  MASK,
  removeSecret,
  type Secret,
  secretPurpose,
  setSecret,
} from '@playbus/contracts';
import { readHostEntry } from '@playbus/outbound';
import { Vault } from '@playbus/vault';
import { ADMIN } from '../access/admin';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { SecretDto } from './secret.dto';

@Controller('secrets')
@ApiTags('Secrets')
export class SecretsController {
  constructor(
    private readonly services: Services,
    private readonly vault: Vault,
  ) {}

  @Route('GET', '', 'List secrets, newest first, without their values', ADMIN)
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'secrets', Secret>> {
    return listing('secrets', await this.services.ask(listSecrets, { workspaceId, ...page }));
  }

  /** Hosts change only with the value, or any admin could have a secret sent to their own. */
  @Route('POST', '', 'Create or replace a secret. Its value is never shown again', ADMIN)
  set(@Who() caller: Caller, @Body() { name, value, hosts }: SecretDto): Promise<Secret> {
    const shown = { name, hosts: [...new Set(hosts.flatMap((host) => readHostEntry(host) ?? []))] };
    const sealed = this.vault.seal(caller.workspaceId, secretPurpose(name), value);
    return this.services.perform(
      caller,
      setSecret,
      { ...shown, sealed },
      { ...shown, value: MASK },
    );
  }

  @Route('DELETE', ':name', 'Remove a secret, and erase its value', ADMIN)
  remove(@Who() caller: Caller, @Param('name') name: string): Promise<Secret> {
    return this.services.perform(caller, removeSecret, { name });
  }
}
