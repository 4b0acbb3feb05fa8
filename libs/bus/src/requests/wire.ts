import { parseJson, type Refusal, type RequestType, stringifyJson } from '@playbus/contracts';
import type { Payloads } from '@playbus/event-store';
import type { NatsConnection } from 'nats';
import { fitsMessage, toText } from '../connect';

export type Reply =
  { value: unknown } | { refusal: Refusal } | { outage: string } | { fault: string };

export function subjectOf({ owner, name }: RequestType<never, unknown>): string {
  return `playbus.ask.${owner}.${name}`;
}

const REFERENCE = '@';

/** Encodes requests and replies. One that is too large for NATS travels by reference. */
export class Wire {
  constructor(
    private readonly connection: NatsConnection,
    private readonly payloads: Payloads,
  ) {}

  async encode(value: unknown): Promise<string> {
    const body = stringifyJson(value);
    return fitsMessage(this.connection, body) ? body : REFERENCE + (await this.payloads.put(body));
  }

  async decode(body: string): Promise<unknown> {
    return parseJson(body.startsWith(REFERENCE) ? await this.payloads.take(body.slice(1)) : body);
  }
}

/** While a replica works on a request, it says so this often. The asker gets an empty reply. */
export const SIGN_OF_LIFE_MS = 1000;
// An asker of an earlier release skips it, as a reply with another request's id.
export const SIGN_OF_LIFE = '{"id":"working"}\n';

interface Packet {
  id?: string;
  err?: unknown;
  pattern?: string;
  data?: string;
  response?: string;
}

/** Nest's envelope on one line and then the encoded body, which is thus not escaped again. */
export const FRAMING = {
  serializer: {
    serialize: ({ data, response, ...envelope }: Packet): { data: Buffer } => ({
      data: Buffer.from(`${JSON.stringify(envelope)}\n${data ?? response ?? ''}`),
    }),
  },
  deserializer: {
    deserialize: (message: Uint8Array): Packet => {
      const text = toText(message);
      if (text === SIGN_OF_LIFE) return { response: '' };
      const split = text.indexOf('\n');
      const envelope = JSON.parse(text.slice(0, split)) as Packet;
      return { ...envelope, [envelope.pattern ? 'data' : 'response']: text.slice(split + 1) };
    },
  },
};
