import type { Json } from '@playbus/contracts';
import { type Claim, type Header, labelled, type Meaning, type Scheme, textAt } from './scheme';

/** Standard Webhooks, with its symmetric signatures. */
export const standard: Scheme = {
  signedBy: 'webhook-id, webhook-timestamp and webhook-signature',
  claim(header: Header): Claim | undefined {
    const id = header('webhook-id');
    const timestamp = header('webhook-timestamp');
    const entries = header('webhook-signature')?.split(' ');
    if (!id || !timestamp || !entries) return undefined;
    const signatures = labelled(entries, 'v1,');
    return { signatures, encoding: 'base64', prefix: `${id}.${timestamp}.`, timestamp };
  },
  key(secret: string): Buffer | undefined {
    const encoded = secret.replace(/^whsec_/, '');
    return /^[A-Za-z\d+/]{8,}={0,2}$/.test(encoded) ? Buffer.from(encoded, 'base64') : undefined;
  },
  describe: (header: Header, body: Json): Meaning => ({
    event: textAt(body, 'type'),
    deliveryId: header('webhook-id'),
  }),
};
