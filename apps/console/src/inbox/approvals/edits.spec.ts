import { editFieldsOf, editsOf } from './edits';

const email = editFieldsOf({
  verb: 'email.send',
  args: { to: ['kim@example.com'], cc: ['lee@example.com'], subject: 'Hello', body: 'Hi' },
});

it('gives only what was changed, and removes what was emptied', () => {
  expect(editsOf(email, { body: 'Hi', subject: 'Good day', cc: ' ' }).edits).toEqual({
    subject: 'Good day',
    cc: null,
  });
});

it('splits addresses, but not inside a display name', () => {
  const { edits } = editsOf(email, { to: '"Berg, Kim" <kim@example.com>; lee@example.com, ' });
  expect(edits.to).toEqual(['"Berg, Kim" <kim@example.com>', 'lee@example.com']);
});

it('keeps big integers whole, and names the field that is not JSON', () => {
  const fields = editFieldsOf({ verb: 'entity.update', args: { id: 'a', properties: { n: 1 } } });
  expect(editsOf(fields, { properties: '{"n": 9007199254740993}' }).edits).toEqual({
    properties: { n: 9007199254740993n },
  });
  expect(Object.keys(editsOf(fields, { properties: '{n' }).faults)).toEqual(['properties']);
});

it('has no fields for a gate', () => {
  expect(editFieldsOf({ verb: 'run.continue', args: { message: 'Go?' } })).toEqual([]);
});
