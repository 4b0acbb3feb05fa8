import { type JsonObject, Refusal } from '@playbus/contracts';
import fc from 'fast-check';
import { applyEdits } from './edits';
import { checkRate } from './rates';
import { checkRecipients } from './recipient-lists';
import { normalizeRecipient, recipientsOf } from './recipients';

it.each([
  [' Ivo@Shop.Test ', 'ivo@shop.test'],
  ['"Reed, Ivo" <IVO@shop.test>', 'ivo@shop.test'],
  ['"boss@own.test" <ivo@shop.test>', 'ivo@shop.test'],
  ['ivo@shop.test (Ivo)', 'ivo@shop.test'],
  ['"ivo"@shop.test', 'ivo@shop.test'],
  ['ivo@shop.test.', 'ivo@shop.test'],
  ['ivo@Bücher.test', 'ivo@xn--bcher-kva.test'],
  ['+1 (555) 010-0199', '+15550100199'],
  ['0049 30 1234', '+49301234'],
])('reads %s as %s', (written, expected) => {
  expect(normalizeRecipient(written)).toBe(expected);
  expect(normalizeRecipient(expected)).toBe(expected);
});

it('reads two million digits that are no phone number without hanging', () => {
  const text = `${'7'.repeat(2_000_000)}x`;
  expect(normalizeRecipient(text)).toBe(text);
});

it('finds everyone whom an email reaches, once', () => {
  const args = { to: ['a@x.test, B <b@x.test>'], cc: ['A@x.test'], bcc: ['team: c@x.test;'] };
  expect(recipientsOf('email.send', args)).toEqual(['a@x.test', 'b@x.test', 'c@x.test']);
  expect(recipientsOf('http.request', args)).toEqual([]);
});

it.each([
  ['email.send', { to: ['Ivo <ivo@SHOP.test>'] }, true],
  ['email.send', { to: ['pat@home.test'] }, true],
  ['email.send', { to: ['sam@home.test'] }, false],
  ['email.send', { to: ['ivo@myshop.test'] }, false],
  ['email.send', { to: ['ivo@shop.test.example'] }, false],
  ['email.send', { to: ['"ivo@shop.test" <x@else.test>'] }, false],
  ['email.send', { to: ['ivo@shop.test'], bcc: ['x@else.test'] }, false],
  ['email.send', { to: ['shop.test.x'] }, false],
  ['sms.send', { to: '+49 30 1234' }, true],
  ['sms.send', { to: '+1 555 0149' }, false],
  ['slack.send', { channel: 'Sales' }, true],
  ['slack.send', { channel: '#random' }, false],
])('holds %s %j to an allow-list: %s', (verb, args, allowed) => {
  const guardrails = { allowedRecipients: ['Shop.test', 'pat@home.test', '+49', '#sales'] };
  expect(checkRecipients({ verb, args, guardrails })?.code).toBe(
    allowed ? undefined : 'recipient_not_allowed',
  );
});

it('lets an action through exactly when its window has room', () => {
  const gaps = fc.array(fc.nat(6), { maxLength: 60 });
  fc.assert(
    fc.property(gaps, fc.integer({ min: 1, max: 5 }), (pauses, count) => {
      const limit = { count, windowMs: 10, subject: 'ivo', setting: 'a limit' };
      const counted: number[] = [];
      let now = 0;
      for (const pause of pauses) {
        now += pause;
        const hasRoom = counted.filter((moment) => moment > now - 10).length < count;
        expect(checkRate(limit, counted.at(-count), now) === undefined).toBe(hasRoom);
        if (hasRoom) counted.push(now);
      }
    }),
    { seed: 3 },
  );
});

describe('edits', () => {
  const email = { to: ['a@x.test'], cc: ['b@x.test'], subject: 'S', body: 'B', html: '<p>B</p>' };

  it('replace and remove arguments, and drop the HTML that would hide a new body', () => {
    expect(applyEdits('email.send', email, { to: 'c@x.test', cc: null, body: 'C' })).toEqual({
      to: ['c@x.test'],
      subject: 'S',
      body: 'C',
    });
  });

  it.each<JsonObject>([
    { to: [] },
    { to: null },
    { to: [7] },
    { subject: 'A\r\nBcc: x@else.test' },
    { from: 'ceo@x.test' },
    { constructor: 1 },
    JSON.parse('{"__proto__": 1}'),
  ])('refuse %j', (edits) => {
    expect(applyEdits('email.send', email, edits)).toBeInstanceOf(Refusal);
  });

  it('leave a gate as it is', () => {
    const gate = { message: 'Go on?' };
    expect(applyEdits('run.continue', gate, gate)).toEqual(gate);
    expect(applyEdits('run.continue', gate, { message: 'Stop?' })).toBeInstanceOf(Refusal);
  });
});
