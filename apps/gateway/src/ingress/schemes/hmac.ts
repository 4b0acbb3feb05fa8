import type { Json } from '@playbus/contracts';
import { github } from './github';
import { type Claim, type Header, type Meaning, type Scheme, textAt } from './scheme';

/** Synap's scheme, which takes GitHub's headers too. */
export const hmac: Scheme = {
  signedBy: 'X-Synap-Signature or X-Hub-Signature-256',
  claim(header: Header): Claim | undefined {
    const given = [header('x-synap-signature'), header('x-hub-signature-256')];
    // Synap's own outbound webhooks leave the label out.
    const signatures = given.flatMap((signature) => signature?.replace(/^sha256=/, '') ?? []);
    return signatures.length > 0 ? { signatures, encoding: 'hex' } : undefined;
  },
  describe(header: Header, body: Json): Meaning {
    const asGithub = github.describe(header, body);
    const named = header('x-synap-event-type') ?? header('x-synap-event') ?? asGithub.event;
    return {
      event: named ?? textAt(body, 'event') ?? textAt(body, 'type'),
      deliveryId: header('x-synap-delivery-id') ?? asGithub.deliveryId,
      ping: named === 'ping',
    };
  },
};
