import type { Json } from '@playbus/contracts';
import { type Claim, type Header, labelled, type Meaning, type Scheme, textAt } from './scheme';

export const stripe: Scheme = {
  signedBy: 'Stripe-Signature',
  claim(header: Header): Claim | undefined {
    const entries = header('stripe-signature')?.split(',') ?? [];
    const [timestamp] = labelled(entries, 't=');
    if (!timestamp) return undefined;
    const signatures = labelled(entries, 'v1=');
    return { signatures, encoding: 'hex', prefix: `${timestamp}.`, timestamp };
  },
  describe(_header: Header, body: Json): Meaning {
    const event = textAt(body, 'type');
    const ping = event === 'v2.core.event_destination.ping';
    return { event, deliveryId: textAt(body, 'id'), ping };
  },
};
