import { hash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  attemptPassword,
  closeSignIn,
  openSignIn,
  type Proof,
  SIGN_IN_SECONDS,
  type StoredPassword,
} from '@playbus/contracts';
import { Settings } from '@playbus/service';
import type { FastifyReply } from 'fastify';
import { readCookie, writeCookie } from '../edge/cookies';
import { Services } from '../edge/services';
import { hashPassword, matchesPassword } from './password-hash';

/** What every way in ends with, and the way out. */
@Injectable()
export class Doors {
  constructor(
    private readonly services: Services,
    private readonly settings: Settings,
  ) {}

  async enter(reply: FastifyReply, proof: Proof): Promise<{ workspaceId: string }> {
    const token = randomBytes(32).toString('base64url');
    const opened = await this.services.ask(openSignIn, { tokenHash: hash('sha256', token), proof });
    await this.close(reply);
    writeCookie(reply, this.settings, 'sign_in', token, SIGN_IN_SECONDS);
    return opened;
  }

  async leave(reply: FastifyReply): Promise<void> {
    await this.close(reply);
    writeCookie(reply, this.settings, 'sign_in');
  }

  /** Counts as an attempt, and takes as long for an unknown address as for a wrong password. */
  async checkPassword(
    password: string,
    attempt: { email: string; workspace?: string; from: string },
  ): Promise<StoredPassword | undefined> {
    const candidates = await this.services.ask(attemptPassword, attempt);
    if (candidates.length === 0) await hashPassword(password);
    for (const candidate of candidates) {
      if (await matchesPassword(password, candidate.passwordHash)) return candidate;
    }
    return undefined;
  }

  private async close({ request }: FastifyReply): Promise<void> {
    const token = readCookie(request, 'sign_in');
    if (token) await this.services.ask(closeSignIn, { tokenHash: hash('sha256', token) });
  }
}
