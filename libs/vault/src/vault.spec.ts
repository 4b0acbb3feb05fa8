import { randomBytes } from 'node:crypto';
import { Unavailable } from '@playbus/contracts';
import fc from 'fast-check';
import { Unreadable, Vault } from './vault';

const first = { id: 1, key: randomBytes(32) };
const second = { id: 2, key: randomBytes(32) };
const vault = new Vault([first]);

it('opens what it sealed, and never seals the same way twice', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      const sealed = vault.seal('north', 'secret:a', text);
      expect(vault.open('north', 'secret:a', sealed)).toBe(text);
      expect(vault.seal('north', 'secret:a', text)).not.toBe(sealed);
    }),
    { seed: 7 },
  );
});

it('opens nothing for another workspace or purpose, or once it is altered', () => {
  const sealed = vault.seal('north', 'secret:a', 'marzipan');
  const altered = `1.${sealed[2] === 'A' ? 'B' : 'A'}${sealed.slice(3)}`;
  expect(() => vault.open('south', 'secret:a', sealed)).toThrow(Unreadable);
  expect(() => vault.open('north', 'secret:b', sealed)).toThrow(Unreadable);
  for (const broken of [altered, sealed.slice(0, -4), '1.', '', 'marzipan']) {
    expect(() => vault.open('north', 'secret:a', broken)).toThrow(Unreadable);
  }
});

it('reads old values after a rotation, while a replica from before it waits', () => {
  const rotated = new Vault([first, second]);
  expect(rotated.open('north', 'p', vault.seal('north', 'p', 'old'))).toBe('old');
  expect(() => vault.open('north', 'p', rotated.seal('north', 'p', 'new'))).toThrow(Unavailable);
  expect(rotated.fingerprint('text')).toBe(vault.fingerprint('text'));
  expect(new Vault([second]).fingerprint('text')).not.toBe(vault.fingerprint('text'));
});
