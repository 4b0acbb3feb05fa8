import { createHmac } from 'node:crypto';
import { Unavailable } from '@playbus/contracts';
import { decrypt, encrypt } from './cipher';

export interface DataKey {
  /** Rises with each rotation. */
  id: number;
  key: Buffer;
}

/** A sealed value was made for another place, has been altered, or its key is lost. */
export class Unreadable extends Error {}

function derive({ key }: DataKey, ...parts: string[]): Buffer {
  return createHmac('sha256', key).update(parts.join('\0')).digest();
}

/**
 * Seals text so that any service can open it, but only for the same workspace and purpose. A
 * purpose names the value's place, such as `secret:crm_token`. Every service can inject this.
 */
export class Vault {
  private readonly oldest: DataKey;
  private readonly newest: DataKey;

  /** `keys` run from the oldest to the newest. */
  constructor(private readonly keys: DataKey[]) {
    const [oldest, newest] = [keys.at(0), keys.at(-1)];
    if (!oldest || !newest) throw new Error('A vault needs a data key.');
    this.oldest = oldest;
    this.newest = newest;
  }

  /** Gives ASCII text, different each time, which stays readable through every key rotation. */
  seal(workspaceId: string, purpose: string, text: string): string {
    const box = encrypt(derive(this.newest, 'seal', workspaceId), purpose, Buffer.from(text));
    return `${this.newest.id}.${box.toString('base64url')}`;
  }

  /** Throws `Unreadable`, or `Unavailable` in a replica that a key rotation has yet to restart. */
  open(workspaceId: string, purpose: string, sealed: string): string {
    const [keyId, box = ''] = sealed.split('.');
    if (Number(keyId) > this.newest.id) {
      throw new Unavailable(
        'PLAYBUS_SECRET_KEY was rotated. Restart this service with the new one.',
      );
    }
    const key = this.keys.find(({ id }) => id === Number(keyId));
    const plain =
      key && decrypt(derive(key, 'seal', workspaceId), purpose, Buffer.from(box, 'base64url'));
    if (!plain) throw new Unreadable(`The sealed value of ${purpose} cannot be decrypted.`);
    return plain.toString();
  }

  /** A keyed hash, which a rotation does not change: it lets nobody test guesses at the text. */
  fingerprint(text: string): string {
    return derive(this.oldest, 'fingerprint', text).toString('base64');
  }
}
