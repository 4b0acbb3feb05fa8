import fc from 'fast-check';
import { nestsDeeperThan, parseJson, sameJson, stringifyJson } from './json';

const SEEDED = { seed: 20270102, numRuns: 500 };

describe('JSON', () => {
  it.each([
    '9007199254740993',
    '-9007199254740993',
    '{"id":123456789012345678901234567890}',
    '[1,9007199254740992]',
  ])('keeps the digits of %s', (text) => expect(stringifyJson(parseJson(text))).toBe(text));

  it('tells neighbouring big integers apart, and leaves safe ones as numbers', () => {
    expect(parseJson('[9007199254740991, 9007199254740993]')).toEqual([
      9007199254740991,
      9007199254740993n,
    ]);
    expect(sameJson(parseJson('9007199254740993'), parseJson('9007199254740992'))).toBe(false);
  });

  it('leaves digits in strings, and long fractions, as they are', () => {
    expect(parseJson('[" 9007199254740993", 0.12345678901234567]')).toEqual([
      ' 9007199254740993',
      0.12345678901234566,
    ]);
  });

  it('replaces U+0000 and lone surrogates in keys and values, but not text that spells them', () => {
    const text = String.raw`{"k\u0000":"\ud800 \udc00 \ud83d\ude00","plain":"\\u0000","fake":"\u000012"}`;
    expect(parseJson(text)).toEqual({
      'k\uFFFD': '\uFFFD \uFFFD 😀',
      plain: '\\u0000',
      fake: '\uFFFD12',
    });
    expect(stringifyJson({ 'k\0': '\ud800', fake: '\x0012', big: 2n ** 60n })).toBe(
      '{"k\uFFFD":"\uFFFD","fake":"\uFFFD12","big":1152921504606846976}',
    );
  });

  it('treats __proto__ as an ordinary key', () => {
    const text = '{"__proto__":{"admin":true},"id":9007199254740993}';
    const value = parseJson(text);
    expect(value.admin).toBeUndefined();
    expect(stringifyJson(value)).toBe(text);
  });

  it('refuses a number that it could not give back', () => {
    expect(() => parseJson('{"a":1e999}')).toThrow('too large');
    expect(() => parseJson('9'.repeat(5000))).toThrow('too large');
  });

  it('measures nesting without walking all of it', () => {
    const nested = (levels) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));
    expect([64, 65, 100_000].map((levels) => nestsDeeperThan(nested(levels), 64))).toEqual([
      false,
      true,
      true,
    ]);
  });

  it('reads back whatever it writes', () => {
    const big = fc.bigInt({ min: 2n ** 53n, max: 2n ** 200n });
    const text = fc.string({
      unit: fc.constantFrom('"', '\\', 'u', '0', '9', ':', ' ', '😀', '\n'),
    });
    const value = fc.dictionary(
      text,
      fc.oneof(big, text, fc.integer(), fc.array(fc.oneof(big, text))),
    );
    fc.assert(
      fc.property(value, (given) => sameJson(parseJson(stringifyJson(given)), given)),
      SEEDED,
    );
  });

  it('answers any text with storable data or a SyntaxError', () => {
    const piece = fc.constantFrom(
      '"',
      '\\',
      '\\u0000',
      '\\ud800',
      '\\udc00',
      '[',
      ']',
      ',',
      '12345678901234567',
      'e400',
    );
    fc.assert(
      fc.property(fc.string({ unit: piece }), (text) => {
        let value;
        try {
          value = parseJson(`["${text}"]`);
        } catch (error) {
          return error.name === 'SyntaxError';
        }
        return value.every(
          (item) => typeof item !== 'string' || (item.isWellFormed() && !item.includes('\0')),
        );
      }),
      SEEDED,
    );
  });
});
