import { isJsonObject, type Json, type JsonObject } from '@playbus/contracts';

/** Gives a header's value, unless it is absent or empty. */
export type Header = (name: string) => string | undefined;

/** What a request says about its own signature: an HMAC-SHA256 of `prefix` and the raw body. */
export interface Claim {
  /** One must match. */
  signatures: string[];
  encoding: 'hex' | 'base64';
  prefix?: string;
  /** In seconds, for a scheme whose prefix holds it. */
  timestamp?: string;
}

export interface Meaning {
  event?: string;
  deliveryId?: string;
  /** Set if the provider is only trying the URL. */
  ping?: boolean;
  /** For a provider that expects this answer, or with null an empty one, and not our receipt. */
  answer?: JsonObject | null;
}

/** How one provider signs its deliveries, and where it names them. */
export interface Scheme {
  /** The headers of the signature, for telling an admin that they were missing. */
  signedBy: string;
  claim(header: Header): Claim | undefined;
  /** The key that a secret stands for, if not its own bytes. Absent if it is malformed. */
  key?(secret: string): Buffer | undefined;
  /** Set if a form's field `payload` holds the real body, as JSON. */
  wrapsJsonInForm?: boolean;
  /** Recognises a ping that the provider does not sign. */
  isUnsignedPing?(bytes: Buffer): boolean;
  describe(header: Header, body: Json): Meaning;
}

export function textAt(value: Json | undefined, ...path: string[]): string | undefined {
  const found = path.reduce((at, key) => (isJsonObject(at) ? at[key] : undefined), value);
  return typeof found === 'string' && found ? found : undefined;
}

/** The rest of each entry that starts with `label`. */
export function labelled(entries: string[], label: string): string[] {
  return entries
    .map((entry) => entry.trim())
    .flatMap((entry) => (entry.startsWith(label) ? entry.slice(label.length) : []));
}
