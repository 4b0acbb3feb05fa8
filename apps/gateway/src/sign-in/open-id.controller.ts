import { Controller, Get, Logger, Query, Res, SetMetadata } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { HOUR_MS, parseJson, Refusal, stringifyJson } from '@playbus/contracts';
import { LoadCache, OPEN_ROUTE, Settings } from '@playbus/service';
import type { FastifyReply } from 'fastify';
import { readCookie, writeCookie } from '../edge/cookies';
import { TextField } from '../edge/dto';
import { Refused } from '../edge/errors';
import { publicUrl } from '../edge/public-url';
import { Doors } from './doors';
import type { Challenge, OpenId } from './open-id';

const CALLBACK = '/api/hub/sign-in/oidc/callback';
const TRIP_SECONDS = 600;

class TripQuery {
  @TextField({ optional: true, max: 1000, description: 'The page of the console to end on.' })
  next?: string;

  @TextField({ optional: true, description: 'For an address that several workspaces have.' })
  workspace?: string;
}

function refuse(code: string, message: string): never {
  throw new Refused(new Refusal('unauthenticated', code, message));
}

@Controller('sign-in/oidc')
@ApiTags('Sign-in')
@SetMetadata(OPEN_ROUTE, true)
export class OpenIdController {
  private readonly logger = new Logger('sign-in');
  private readonly providers = new LoadCache<OpenId>({ max: 1, ttl: HOUR_MS });

  constructor(
    private readonly doors: Doors,
    private readonly settings: Settings,
  ) {}

  @Get()
  @ApiOperation({ summary: 'Send the browser to the OpenID provider' })
  begin(@Query() trip: TripQuery, @Res() reply: FastifyReply): Promise<void> {
    return this.redirect(reply, async (base) => {
      const { url, challenge } = await (await this.provider()).begin(base + CALLBACK);
      const kept = stringifyJson({ ...trip, ...challenge });
      writeCookie(reply, this.settings, 'oidc', kept, TRIP_SECONDS);
      return url;
    });
  }

  @Get('callback')
  @ApiOperation({ summary: 'Take the browser back from the OpenID provider' })
  finish(@Res() reply: FastifyReply): Promise<void> {
    return this.redirect(reply, async (base) => {
      const kept = readCookie(reply.request, 'oidc') ?? refuse('expired', 'It took too long.');
      writeCookie(reply, this.settings, 'oidc');
      const trip = parseJson(kept) as unknown as TripQuery & Challenge;
      const callback = new URL(base + CALLBACK + new URL(reply.request.url, base).search);
      const email =
        (await (await this.provider()).finish(callback, trip)) ??
        refuse('unverified_email', 'The provider has not verified the email address.');
      await this.doors.enter(reply, { method: 'oidc', email, workspace: trip.workspace });
      return new URL(base + (trip.next?.startsWith('/') ? trip.next : '/')).href;
    });
  }

  /** A person is looking, so a failure ends on the sign-in page, which has words for its code. */
  private async redirect(
    reply: FastifyReply,
    step: (base: string) => Promise<string>,
  ): Promise<void> {
    const base = publicUrl(this.settings, reply.request);
    const target = await step(base).catch((error: Error) => {
      this.logger.warn(`A sign-in through the OpenID provider failed: ${error.message}`);
      return `${base}/sign-in?failed=${error instanceof Refused ? error.refusal.code : 'provider'}`;
    });
    void reply.redirect(target, 302);
  }

  private provider(): Promise<OpenId> {
    const oidc = this.settings.oidc ?? refuse('no_provider', 'PLAYBUS_OIDC_ISSUER is not set.');
    return this.providers.get('', async () => (await import('./open-id')).OpenId.discover(oidc));
  }
}
