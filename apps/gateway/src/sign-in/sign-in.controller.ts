import { hash } from 'node:crypto';
import { Body, Controller, Delete, Get, HttpCode, Post, Res, SetMetadata } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Refusal, type SignInMethods } from '@playbus/contracts';
import { OPEN_ROUTE, Settings } from '@playbus/service';
import type { FastifyReply } from 'fastify';
import { checkFromConsole } from '../edge/cookies';
import { TextField } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { Doors } from './doors';

class LinkDto {
  @TextField({ description: 'What follows the # of the link.' })
  token!: string;
}

class PasswordDto {
  @TextField({ max: 320 })
  email!: string;

  @TextField()
  password!: string;

  @TextField({ optional: true, description: 'For an address that several workspaces have.' })
  workspace?: string;
}

const WRONG = new Refusal(
  'unauthenticated',
  'wrong_password',
  'The email or the password is wrong.',
);

@Controller('sign-in')
@ApiTags('Sign-in')
@SetMetadata(OPEN_ROUTE, true)
export class SignInController {
  constructor(
    private readonly doors: Doors,
    private readonly settings: Settings,
  ) {}

  @Get()
  @ApiOperation({ summary: 'Say whether an OpenID provider is set' })
  methods(): SignInMethods {
    const { oidc } = this.settings;
    return { provider: oidc ? new URL(oidc.issuer).hostname : null };
  }

  @Post('link')
  @HttpCode(200)
  @ApiOperation({ summary: 'Trade a one-time link for a cookie' })
  byLink(
    @Body() { token }: LinkDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<{ workspaceId: string }> {
    unlessRefused(checkFromConsole(reply.request));
    return this.doors.enter(reply, { method: 'link', linkHash: hash('sha256', token) });
  }

  @Post('password')
  @HttpCode(200)
  @ApiOperation({ summary: 'Trade an email address and a password for a cookie' })
  async byPassword(
    @Body() { email, password, workspace }: PasswordDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<{ workspaceId: string }> {
    unlessRefused(checkFromConsole(reply.request));
    const attempt = { email: email.trim(), workspace, from: reply.request.ip };
    const matched = await this.doors.checkPassword(password, attempt);
    if (!matched) throw new Refused(WRONG);
    return this.doors.enter(reply, { method: 'password', ...matched });
  }

  @Delete()
  @ApiOperation({ summary: 'Sign out' })
  async signOut(
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<{ status: 'signed_out' }> {
    unlessRefused(checkFromConsole(reply.request));
    await this.doors.leave(reply);
    return { status: 'signed_out' };
  }
}
