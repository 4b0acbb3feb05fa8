import { createHmac, randomBytes } from 'node:crypto';
import { bearerKey } from '../edge/key.guard';
import type { CalledRequest } from '../edge/route';

/**
 * The 32 bytes of a secret that is shown once. A repeat of a request must get the same secret, yet
 * none is stored. So it is derived, from both the server's secret key and the maker's own: neither
 * alone can work it out.
 */
export function secretFor(request: CalledRequest, secretKey: Buffer): Buffer {
  const { caller } = request;
  if (!caller.requestKey) return randomBytes(32);
  const makersKey = bearerKey(request);
  return createHmac('sha256', secretKey)
    .update(`api-key ${caller.requestKey} ${makersKey}`)
    .digest();
}
