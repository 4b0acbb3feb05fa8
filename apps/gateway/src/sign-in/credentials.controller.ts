import { hash } from 'node:crypto';
import { Body, Controller, Header, Param, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type ById,
  createSignInLink,
  invalidField,
  type PasswordStanding,
  readPasswordStanding,
  Refusal,
  revokeSignIns,
  SCOPES,
  setPassword,
  SIGN_IN_KEY,
  type SignInLink,
} from '@playbus/contracts';
import { checkGrant } from '@playbus/policy';
import { Settings } from '@playbus/service';
import { ADMIN } from '../access/admin';
import { secretFor } from '../access/secret-for';
import { TextField, WorkspaceDto } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { publicUrl } from '../edge/public-url';
import { type CalledRequest, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { Doors } from './doors';
import { hashPassword } from './password-hash';

class NewPasswordDto extends WorkspaceDto {
  @TextField({ min: 12 })
  password!: string;

  @TextField({ optional: true, description: 'Not needed within 15 minutes of using a link.' })
  current?: string;
}

function signInOf({ workspaceId, keyId }: Caller): ById {
  if (keyId.startsWith(SIGN_IN_KEY)) return { workspaceId, id: keyId.slice(SIGN_IN_KEY.length) };
  const message = 'A password is set in the console by its own user, never with an API key.';
  throw new Refused(new Refusal('forbidden', 'console_only', message));
}

@Controller()
@ApiTags('Sign-in')
export class CredentialsController {
  constructor(
    private readonly services: Services,
    private readonly settings: Settings,
    private readonly doors: Doors,
  ) {}

  @Route('POST', 'users/:id/sign-in-link', 'Make a link that signs a user in once', ADMIN)
  @Header('cache-control', 'no-store')
  async link(@Req() request: CalledRequest, @Param('id') user: string): Promise<SignInLink> {
    const { caller } = request;
    // Whoever signs in may be an admin, with every scope.
    unlessRefused(checkGrant(caller, { scopes: SCOPES, kind: 'person' }, 'make a sign-in link'));
    const token = secretFor(request, this.settings.secretKey).toString('base64url');
    const link = { user, linkHash: hash('sha256', token), byOperator: caller.operator };
    const made = await this.services.perform(caller, createSignInLink, link, { user });
    // In the fragment, which reaches no server's log.
    return { url: `${publicUrl(this.settings, request)}/sign-in#${token}`, ...made };
  }

  @Route('DELETE', 'users/:id/sign-ins', "End a user's sign-ins, links and password", ADMIN)
  revoke(@Who() caller: Caller, @Param('id') user: string): Promise<{ handle: string }> {
    const args = { user, byOperator: caller.operator };
    return this.services.perform(caller, revokeSignIns, args, { user });
  }

  @Route('GET', 'me/password', 'Say whether the signed-in user has a password')
  async standing(@Who() caller: Caller): Promise<PasswordStanding> {
    const { isSet, needsCurrent } = await this.services.ask(readPasswordStanding, signInOf(caller));
    return { isSet, needsCurrent };
  }

  @Route('PUT', 'me/password', "Set the signed-in user's password, and end their other sign-ins")
  async change(
    @Req() { caller, ip: from }: CalledRequest,
    @Body() { password, current = '' }: NewPasswordDto,
  ): Promise<{ status: 'changed' }> {
    const signIn = signInOf(caller);
    const { email, needsCurrent } = await this.services.ask(readPasswordStanding, signIn);
    const attempt = { email, workspace: caller.workspaceId, from };
    if (needsCurrent && !(await this.doors.checkPassword(current, attempt))) {
      throw new Refused(
        invalidField('current', 'wrong_password', 'The current password is wrong.'),
      );
    }
    await this.services.ask(setPassword, { ...signIn, passwordHash: await hashPassword(password) });
    return { status: 'changed' };
  }
}
