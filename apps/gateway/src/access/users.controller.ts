import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { changeUser, createUser, listUsers, type User } from '@playbus/contracts';
import { checkGrant, EVERYDAY_SCOPES } from '@playbus/policy';
import { Settings } from '@playbus/service';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { NewUserDto, UserChangeDto } from './access.dto';
import { ADMIN } from './admin';

/** What someone who signs in has, beyond the scope `admin` of the key that lets them in. */
const SIGNED_IN = { scopes: EVERYDAY_SCOPES, kind: 'person' } as const;

@Controller('users')
@ApiTags('Access')
export class UsersController {
  constructor(
    private readonly services: Services,
    private readonly settings: Settings,
  ) {}

  @Route('GET', '', 'List users, newest first', {
    scopes: ['hub-protocol.read', 'admin'],
    role: 'developer',
  })
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'users', User>> {
    return listing('users', await this.services.ask(listUsers, { workspaceId, ...page }));
  }

  @Route('GET', 'handles', "List users' ids and handles, newest first")
  async handles(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'users', Pick<User, 'id' | 'handle'>>> {
    const found = await this.services.ask(listUsers, { workspaceId, ...page });
    const items = found.items.map(({ id, handle }) => ({ id, handle }));
    return listing('users', { ...found, items });
  }

  @Route('POST', '', 'Add a user', ADMIN)
  create(
    @Who() caller: Caller,
    @Body() { handle, email, role, timezone }: NewUserDto,
  ): Promise<User> {
    // With a provider, whoever holds the address can sign in at once.
    if (this.settings.oidc)
      unlessRefused(checkGrant(caller, SIGNED_IN, 'add a user while OpenID Connect is set'));
    return this.services.perform(caller, createUser, { handle, email, role, timezone });
  }

  @Route(
    'PATCH',
    ':id',
    'Change the role or time zone of a user, or disable them. Takes an id, handle or email',
    ADMIN,
  )
  change(
    @Who() caller: Caller,
    @Param('id') user: string,
    @Body() { role, timezone, disabled }: UserChangeDto,
  ): Promise<User> {
    if (disabled === false) unlessRefused(checkGrant(caller, SIGNED_IN, 'enable a user'));
    return this.services.perform(caller, changeUser, {
      user,
      role: role ?? undefined,
      timezone: timezone ?? undefined,
      disabled: disabled ?? undefined,
    });
  }
}
