import type { Json } from '@playbus/contracts';
import { type Claim, type Header, labelled, type Meaning, type Scheme, textAt } from './scheme';

export const github: Scheme = {
  signedBy: 'X-Hub-Signature-256',
  wrapsJsonInForm: true,
  claim(header: Header): Claim | undefined {
    const signature = header('x-hub-signature-256');
    if (!signature) return undefined;
    return { signatures: labelled([signature], 'sha256='), encoding: 'hex' };
  },
  describe(header: Header, body: Json): Meaning {
    const kind = header('x-github-event');
    const action = textAt(body, 'action');
    return {
      event: kind && action ? `${kind}.${action}` : kind,
      deliveryId: header('x-github-delivery'),
      ping: kind === 'ping',
    };
  },
};
