import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { Turns } from '@playbus/event-store';

/** 32 MiB a hash. The prefix lets a later release tell these from stronger ones. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };
const PREFIX = 'scrypt-15-8-3';

/** One at a time, so that a flood of guesses leaves threads for looking up hosts and reading files. */
const turns = new Turns();

function derive(password: string, salt: string): Promise<Buffer> {
  return turns.take(
    PREFIX,
    () =>
      new Promise((resolve, reject) =>
        scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) =>
          error ? reject(error) : resolve(key),
        ),
      ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return [PREFIX, salt, (await derive(password, salt)).toString('base64url')].join('$');
}

export async function matchesPassword(password: string, stored: string): Promise<boolean> {
  const [, salt = '', key = ''] = stored.split('$');
  return timingSafeEqual(await derive(password, salt), Buffer.from(key, 'base64url'));
}
