import fc from 'fast-check';
import { applyEdits, lostComments } from './text-edits';

it('changes nothing outside the passage, whatever signs it holds', () => {
  const part = fc.string().map((text) => text.replace(/[<>]/g, ''));
  fc.assert(
    fc.property(part, part, part, part, (head, inner, replace, tail) => {
      const find = `<${inner}>`;
      expect(applyEdits(head + find + tail, [{ find, replace }])).toEqual({
        text: head + replace + tail,
      });
    }),
    { seed: 7 },
  );
});

it("follows the text's own line breaks", () => {
  expect(applyEdits('a: 1\r\nb: 2\r\n', [{ find: '\nb: 2', replace: '\nc: 3\nb: 2' }])).toEqual({
    text: 'a: 1\r\nc: 3\r\nb: 2\r\n',
  });
});

it.each([
  [['z'], 'not in the text'],
  [['aa'], 'more than once'],
  [['ab', 'bc'], 'overlap'],
])('refuses to guess at %j', (finds, fault) => {
  const edits = finds.map((find) => ({ find, replace: '' }));
  expect(applyEdits('aaabc', edits)).toEqual({ fault: expect.stringContaining(fault) });
});

it('finds the comments that are gone', () => {
  expect(lostComments('# one\na: "# no"  # two\n', 'a: 1 # two\n')).toEqual(['# one']);
});
