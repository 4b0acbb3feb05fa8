import { createHmac, timingSafeEqual } from 'node:crypto';
import { Refusal } from '@playbus/contracts';
import type { Header, Scheme } from './schemes/scheme';

/** The default of Stripe's, Slack's and Standard Webhooks' own libraries. */
const TOLERANCE_SECONDS = 300;

export interface Inbound {
  header: Header;
  bytes: Buffer;
}

export interface SigningSecret {
  secret: string;
  expiresAt: string | null;
}

interface Verified {
  /** Set if the signature covers a timestamp, and so stands for this one request. */
  stamp?: string;
}

/** A refusal's reason is for the source's admin. The sender must not learn it. */
export function verify(
  scheme: Scheme,
  { header, bytes }: Inbound,
  secrets: SigningSecret[],
  now: number,
): Verified | Refusal {
  const claim = scheme.claim(header);
  if (!claim) return unverified('missing_signature', `It needs to carry ${scheme.signedBy}.`);
  const { encoding, prefix = '', timestamp } = claim;
  const given = claim.signatures.map((text) =>
    Buffer.from(encoding === 'hex' ? text.toLowerCase() : text),
  );
  const signed = secrets.flatMap(({ secret, expiresAt }) => {
    // Node.js reads a header's bytes as Latin-1.
    const digest = createHmac('sha256', scheme.key?.(secret) ?? secret)
      .update(prefix, 'latin1')
      .update(bytes)
      .digest(encoding);
    const expected = Buffer.from(digest);
    const fits = given.some(
      (one) => one.length === expected.length && timingSafeEqual(one, expected),
    );
    return fits ? { digest, expired: expiresAt !== null && Date.parse(expiresAt) <= now } : [];
  });
  if (signed.length === 0) {
    return unverified(
      'bad_signature',
      "Its signature does not fit the body and the source's secret.",
    );
  }
  const valid = signed.find(({ expired }) => !expired);
  if (!valid) {
    return unverified(
      'expired_secret',
      'It is signed with the secret from before the last rotation.',
    );
  }
  if (timestamp === undefined) return {};
  if (Math.abs(now / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS) return { stamp: valid.digest };
  const message = `Its timestamp is not within ${TOLERANCE_SECONDS} seconds of Playbus's clock.`;
  return unverified('stale_timestamp', message);
}

export function unverified(code: string, reason: string): Refusal {
  return new Refusal('unauthenticated', code, reason);
}
