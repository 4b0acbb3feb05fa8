import type { Json } from '@playbus/contracts';
import { type Claim, type Header, labelled, type Meaning, type Scheme, textAt } from './scheme';

/** From the start of a form, so that the same words in a message's JSON do not count. */
const SSL_CHECK = /^([\w=&%+.-]*&)?ssl_check=1(&|$)/;

export const slack: Scheme = {
  signedBy: 'X-Slack-Signature and X-Slack-Request-Timestamp',
  wrapsJsonInForm: true,
  claim(header: Header): Claim | undefined {
    const signature = header('x-slack-signature');
    const timestamp = header('x-slack-request-timestamp');
    if (!signature || !timestamp) return undefined;
    const signatures = labelled([signature], 'v0=');
    return { signatures, encoding: 'hex', prefix: `v0:${timestamp}:`, timestamp };
  },
  isUnsignedPing: (bytes: Buffer): boolean =>
    bytes.length < 1000 && SSL_CHECK.test(bytes.toString()),
  describe(_header: Header, body: Json): Meaning {
    const type = textAt(body, 'type');
    if (type === 'url_verification') {
      return { event: type, ping: true, answer: { challenge: textAt(body, 'challenge') ?? '' } };
    }
    return {
      event: textAt(body, 'event', 'type') ?? textAt(body, 'command') ?? type,
      deliveryId: textAt(body, 'event_id') ?? textAt(body, 'trigger_id'),
      // Slack takes a body as the reply to a command or to a submitted form.
      answer: null,
    };
  },
};
