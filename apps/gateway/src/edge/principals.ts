import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  ACCESS_CHANGED,
  authenticate,
  type Principal,
  readSignIn,
  Refusal,
} from '@playbus/contracts';
import { LoadCache } from '@playbus/service';

/** Governance announces each change of rights. Should that be missed, this is how long it takes. */
const TRUST_MS = 5000;

/** Marks a cookie's token among keys. It has a space, so no Authorization header can give it. */
export const FROM_COOKIE = 'cookie ';

/** Finds out whose a key is. Only its hash leaves the gateway. */
@Injectable()
export class Principals {
  private readonly known = new LoadCache<Principal | Refusal>({
    max: 10_000,
    ttl: TRUST_MS,
    keeps: (found): boolean => !(found instanceof Refusal),
  });

  constructor(private readonly bus: Bus) {
    bus.onNotice(ACCESS_CHANGED, () => this.known.clear());
  }

  find(key: string, workspace: string | undefined): Promise<Principal | Refusal> {
    const keyHash = hash('sha256', key, 'hex');
    const name = keyHash + (workspace ?? '');
    return this.known.get(name, () => {
      if (!key.startsWith(FROM_COOKIE)) return this.bus.ask(authenticate, { keyHash, workspace });
      const tokenHash = hash('sha256', key.slice(FROM_COOKIE.length), 'hex');
      return this.bus.ask(readSignIn, { tokenHash, workspace });
    });
  }
}
