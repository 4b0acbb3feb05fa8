import { MASK } from '@playbus/contracts';
import fc from 'fast-check';
import { copiesOf } from './copies';
import { fillRequest } from './fill-request';
import { mask } from './mask';

const SECRET = 'p@ss "w/+9';
const hide = (text, secret = SECRET) => mask(text, copiesOf(secret, []));
const json = (text) => JSON.stringify(text).slice(1, -1);

const ENCODERS = [
  String,
  encodeURIComponent,
  encodeURI,
  (text) => encodeURIComponent(text).replace(/%../g, (escape) => escape.toLowerCase()),
  json,
  (text) => json(text).replaceAll('/', '\\/'),
  (text) =>
    text.replace(/[^\w ]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`),
  (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('/', '&#x2F;'),
];
const secrets = fc
  .string({ unit: fc.constantFrom(...'aZ09 "\'\\/+%&=#\né€😀'), minLength: 6 })
  .map((text) => `k${text}y`);

it('masks a copy under any three layers of escapes, and nothing around it', () => {
  const layers = fc.array(fc.constantFrom(...ENCODERS), { maxLength: 3 });
  fc.assert(
    fc.property(secrets, layers, (secret, encoders) => {
      const copy = encoders.reduce((text, encode) => encode(text), secret);
      expect(hide(`é%20\\n(${copy})&amp;`, secret)).toBe(`é%20\\n(${MASK})&amp;`);
    }),
    { seed: 4, numRuns: 1000 },
  );
});

it('masks base64 at any alignment, so that what is left does not depend on the secret', () => {
  const alphabets = fc.constantFrom('base64', 'base64url');
  fc.assert(
    fc.property(secrets, fc.string(), fc.string(), alphabets, (secret, before, after, alphabet) => {
      const other = '~'.repeat(Buffer.byteLength(secret));
      const [one, two] = [secret, other].map((text) =>
        Buffer.from(before + text + after).toString(alphabet),
      );
      const [head, tail] = hide(one, secret).split(MASK);
      expect([two.startsWith(head), two.endsWith(tail)]).toEqual([true, true]);
    }),
    { seed: 4, numRuns: 500 },
  );
});

it.each([
  ['k=p%40ss+%22w%2F%2B9&n=1', SECRET, `k=${MASK}&n=1`],
  [SECRET + SECRET, SECRET, MASK + MASK],
  ['Unknown token tulip-77', 'Bearer tulip-77', `Unknown token ${MASK}`],
  ['Cannot POST /hooks/a1/b2', 'https://chat.example/hooks/a1/b2', `Cannot POST /${MASK}`],
  ['100% p@ss \\u12 &#9999999; %ff', SECRET, '100% p@ss \\u12 &#9999999; %ff'],
])('masks %j', (text, secret, masked) => expect(hide(text, secret)).toBe(masked));

describe('filling a request', () => {
  const fill = (body, at) =>
    fillRequest(
      {
        method: 'POST',
        url: 'u',
        headers: {},
        body,
        secrets: [{ name: 'a', part: 'body', at, escapes: [] }],
      },
      () => '$&',
    ).body;

  it('fills only the mask that is listed', () => {
    expect(fill(`${MASK}••${MASK}•`, 8)).toBe(`${MASK}••$&•`);
  });

  it('follows a mask that an edit has moved, and does not guess between two', () => {
    expect(fill(`a longer text ${MASK}`, 2)).toBe('a longer text $&');
    expect(() => fill(`a longer text ${MASK} ${MASK}`, 2)).toThrow('not clear which');
  });
});
