import fc from 'fast-check';
import { printable } from './text';

it('spells out what a terminal would obey', () => {
  expect(printable('a\u001b[2Jb\r\n\u009b\u202e')).toBe('a\\u001b[2Jb\\r\\n\\u009b\\u202e');
});

it('leaves other text as it is', () => {
  expect(printable('Zoë 注文 👩‍🔧 C:\\new')).toBe('Zoë 注文 👩‍🔧 C:\\new');
});

it('keeps the meaning of JSON', () => {
  const unit = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\\', '\u007f', '\u2028'));
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
    }),
    { seed: 1 },
  );
});
