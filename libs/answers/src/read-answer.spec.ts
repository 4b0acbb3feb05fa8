import fc from 'fast-check';
import type { Declaration } from './declaration';
import { patternProblem } from './pattern';
import { readAnswer, readValue } from './read-answer';

// Tuesday 5 January 2027, 22:30 in New York, where UTC has already reached Wednesday.
const moment = { now: Date.parse('2027-01-06T03:30:00Z'), timezone: 'America/New_York' };

/** A regular expression stands for the reason of a refusal. */
type Row = [text: string, expected: unknown];

// prettier-ignore
const TABLE: [Declaration, Row[]][] = [
  [{ type: 'email' }, [
    ['kim@example.com', 'kim@example.com'], ['  Kim@Example.COM ', 'Kim@example.com'],
    ['Write to kim+shop@mail.example.co.uk, thanks.', 'kim+shop@mail.example.co.uk'],
    ['Kim Lee <kim@example.com>', 'kim@example.com'], ['mailto:kim@example.com', 'kim@example.com'],
    ["It's 'o'neil@example.org'.", "o'neil@example.org"], ['zoë@müller.example', 'zoë@müller.example'],
    ['kim@example.com (kim@example.com)', 'kim@example.com'],
    ['kim@example.com or lee@example.com', /more than one/], ['kim@example.com,lee@example', /more than one/],
    ['kim@example', /not a valid/], ['kim@@example.com', /not a valid/], ['kim..lee@example.com', /not a valid/],
    ['kim,lee@example.com', /not a valid/], ['kim@example,com', /not a valid/],
    ['kim at example dot com', /Give an email/], ['not kim@example.com', /address to use/], [' ', /empty/],
    ['don’t use kim@example.com', /address to use/], ['Do not send it to kim@example.com', /address to use/],
    ["kim@example.com isn't mine", /address to use/], ['no longer kim@example.com', /address to use/],
    ['`kim@example.com`', 'kim@example.com'], ['https://example.org/kim@example.com', /not a valid/],
  ]],
  [{ type: 'number' }, [
    ['12', 12], ['0', 0], ['-3.5', -3.5], ['−4', -4], ['.5', 0.5], ['007', 7], ['1,250.50', 1250.5], ['1,250', 1250],
    ['1.250,50', 1250.5], ['1 250,5', 1250.5], ["1'250.50", 1250.5], ['1.250.000', 1250000], ['1,25,000', 125000],
    ['12,5', 12.5], ['0.125', 0.125], ['0,125', 0.125], ['1.2500', 1.25], ['$12', 12], ['-$12.40', -12.4], ['12 €', 12],
    ['USD 99.90', 99.9], ['40 dollars please', 40], ['I need 3 boxes.', 3], ['1.1k', 1100], ['2 million', 2000000],
    ['twenty-five', 25], ['Seven', 7], ['two hundred', 200], ['minus 8', -8], ['1e3', 1000], ['１２', 12],
    ['9007199254740993', 9007199254740993n],
    ['1.250', /1250 or 1.2500/], ['1,2,3', /one number/], ['12,34.5', /one number/], ['3 or 4', /one number/],
    ['5-10', /one number/], ['1/2', /one number/], ['15%', /one number/], ['5m', /one number/], ['(12)', /one number/],
    ['2 dozen', /one number/], ['50 cents', /one number/], ['more than 5', /one number/], ['10²', /one number/],
    ['two 500', /one number/], ['two hundred five', /one number/], ['lots', /one number/], ['Infinity', /one number/],
    ['0.12345678901234567891', /too many digits/],
    ['a hundred', 100], ['the amount is 12', 12], ['4 people', 4], ['1 box', 1], ['6 months', 6], ['2 kg', 2],
    ['5 bil', /one number/], ['10 lac', /one number/], ['12 cr', /one number/], ['5 thou', /one number/],
    ['3 March', /one number/], ['20 tops', /one number/], ['12 maybe', /one number/],
  ]],
  [{ type: 'number', secure: true }, [['0042', '0042'], ['1,250', 1250]]],
  [{ type: 'boolean' }, [
    ['yes', true], ['Y', true], ['Yep!', true], ['OK, go ahead.', true], ['yes please', true], ['yes of course', true],
    ['That’s right', true], ['TRUE', true], ['1', true], ['👍', true],
    ['Yes I do', true], ['that’s fine', true], ['👍🏽', true], ['No, never mind', false], ['no, I do', /yes or no/],
    ['no', false], ['Nope.', false], ['No, thanks', false], ['absolutely not', false], ['don’t', false], ['0', false],
    ['maybe', /yes or no/], ['not sure', /yes or no/], ['yes and no', /yes or no/], ['yeah, no', /yes or no/],
    ['no problem', /yes or no/], ['yes, but later', /yes or no/], ['yes?', /yes or no/], ['thanks', /yes or no/],
  ]],
  [{ type: 'date' }, [
    ['today', '2027-01-05'], ['Tomorrow', '2027-01-06'], ['yesterday', '2027-01-04'], ['tomorrow at 3pm', '2027-01-06'],
    ['the day after tomorrow', '2027-01-07'], ['in 2 weeks', '2027-01-19'], ['3 days ago', '2027-01-02'],
    ['14 March', '2027-03-14'], ['on the 14th of March, please', '2027-03-14'], ['Mar 14, 2028', '2028-03-14'],
    ['14 August', '2027-08-14'], ['2027-03-04', '2027-03-04'], ['2027/03/04', '2027-03-04'], ['14/03/2027', '2027-03-14'],
    ['3/14', '2027-03-14'], ['14.3.2027', '2027-03-14'], ['04/04', '2027-04-04'], ['4 July 1976', '1976-07-04'],
    ['Friday', '2027-01-08'], ['next Monday', '2027-01-11'], ['last Friday', '2027-01-01'],
    ['Friday next week', '2027-01-15'], ['Sunday 14 March', '2027-03-14'],
    ['03/04', /3 April or 4 March/], ['03.04.2027', /either way/], ['13/04/27', /four digits/], ['14 March 27', /four digits/],
    ['28 December', /2026 or 28 December 2027/], ['next Friday', /two weeks/], ['Tuesday', /two weeks/],
    ['Monday 14 March', /is a Sunday/], ['2027-02-30', /no such day/], ['31 April', /one day/], ['13/13/2027', /one day/],
    ['29 February 2027', /one day/], ['March', /one day/], ['next week', /one day/], ['in a few days', /one day/],
    ['not tomorrow', /one day/], ['today or tomorrow', /one day/], ['14-16 March', /one day/], ['soon', /one day/],
    ['3pm', /one day/], ['this weekend', /one day/], ['in half a day', /one day/],
  ]],
  [{ type: 'datetime' }, [
    ['tomorrow at 3pm', '2027-01-06T15:00:00-05:00'], ['tomorrow at 3 p.m.', '2027-01-06T15:00:00-05:00'],
    ['4 July 09:30', '2027-07-04T09:30:00-04:00'], ['Friday at noon', '2027-01-08T12:00:00-05:00'],
    ['14/07/2027 18:45', '2027-07-14T18:45:00-04:00'], ['2027-07-04 09:00', '2027-07-04T09:00:00-04:00'],
    ['2027-07-04T09:00:00Z', '2027-07-04T09:00:00Z'], ['2027-07-04T09:00', '2027-07-04T09:00:00-04:00'],
    ['4 July 2pm UTC', '2027-07-04T14:00:00Z'], ['in 2 hours', '2027-01-06T00:30:00-05:00'],
    ['now', '2027-01-05T22:30:00-05:00'], ['tomorrow at 3.10pm', '2027-01-06T15:10:00-05:00'],
    ['7 November 2027 1:30am -05:00', '2027-11-07T01:30:00-05:00'],
    ['tomorrow', /its time/], ['tomorrow morning', /its time/], ['3pm', /its time/], ['in 3 days', /its time/],
    ['tomorrow at 7', /am or pm/], ['tomorrow 7:30', /am or pm/], ['Friday at midnight', /its time/],
    ['03/04 10am', /either way/], ['tomorrow 3pm CST', /offset/], ['tomorrow 25:00', /its time/],
    ['tonight at 11', '2027-01-05T23:00:00-05:00'], ['tomorrow at 7 in the evening', '2027-01-06T19:00:00-05:00'],
    ['tonight at 1', /two days/], ['tonight at 12', /two days/], ['tonight at 1am', /two days/], ['tomorrow night at 2', /two days/],
    ['14 March 2:30am', /clocks skip/], ['7 November 2027 1:30am', /comes twice/],
  ]],
  [{ type: 'code', pattern: '^[A-Z]\\d-\\d{4}$' }, [
    ['K7-2041', 'K7-2041'], ['k7-2041', 'K7-2041'], ['Order #K7-2041 has not come.', 'K7-2041'],
    ['It is "K7-2041", yes, k7-2041!', 'K7-2041'], ['K7-2041,', 'K7-2041'],
    ['K7-20411', /pattern/], ['XK7-2041', /pattern/], ['K7-2041-9', /pattern/], ['K7 2041', /pattern/],
    ['K7-2041 or K7-2042', /more than one/], ['not K7-2041', /pattern/],
    ["it isn't K7-2041", /pattern/], ['K7-2041 is wrong', /pattern/], ['I have not had K7-2041', 'K7-2041'],
    ['K7-2042 instead of K7-2041', 'K7-2042'],
  ]],
  [{ type: 'code', pattern: '[A-Z]{3}( \\d{2})?' }, [
    ['use the LHR 04 one', 'LHR 04'], ['lhr', 'LHR'], ['the one for you', /pattern/],
  ]],
  [{ type: 'code', pattern: '\\d{4}' }, [['it is 0042.', '0042'], ['12.3456', /pattern/]]],
  [{ type: 'choice', options: ['Small', 'Extra large', 'Café', 'C', 'C++', 10, 'mb', 'MB'] }, [
    ['Small', 'Small'], ['small, please', 'Small'], ['the extra-large one', 'Extra large'], ['cafe', 'Café'],
    ['c++', 'C++'], ['10', 10], ['MB', 'MB'],
    ['Mb', /more than one/], ['large', /Choose one of: Small, Extra/], ['not small', /Choose one/], ['1', /Choose one/],
  ]],
  [{ type: 'custom' }, [['It came broken.', 'It came broken.'], ['', /empty/]]],
  [{ type: 'any' }, [[' 0042 ', ' 0042 '], ['a\0b', 'a\uFFFDb']]],
  [{ type: 'text', pattern: '[a-z]+' }, [['abc', 'abc'], ['abc def', /pattern/]]],
];

it.each([
  ['How many days?', 'two weeks', { problem: 'Give the number in days.' }],
  ['Weight (kg)?', '12lbs', { problem: 'Give the number in kg.' }],
  ['How many days?', '3 days', { value: 3 }],
  ['How long, for the first week?', '3 hours', { value: 3 }],
])('holds an answer to the unit of %j: %j', (question, text, expected) => {
  expect(readAnswer({ type: 'number' }, text, { ...moment, question })).toEqual(expected);
});

describe.each(TABLE)('%j', (declaration, rows) => {
  it.each(rows)('reads %j', (text, expected) => {
    expect(readAnswer(declaration, text, moment)).toEqual(
      expected instanceof RegExp
        ? { problem: expect.stringMatching(expected) }
        : { value: expected },
    );
  });

  it('takes each value that it has read as a starting value', () => {
    for (const [, value] of rows.filter(([, expected]) => !(expected instanceof RegExp))) {
      expect(readValue(declaration, value as string, moment)).toEqual({ value });
    }
  });
});

it('counts days where the clock is ahead of UTC', () => {
  const auckland = { now: Date.parse('2027-01-05T12:30:00Z'), timezone: 'Pacific/Auckland' };
  expect(readAnswer({ type: 'date' }, 'tomorrow', auckland)).toEqual({ value: '2027-01-07' });
});

it.each([
  ['(a)\\1', /refer back/],
  ['(?=a)a', /look ahead/],
  ['(?<!a)b', /look behind/],
  ['[a', /not valid/],
  ['a{900}b{900}', /too large/],
])('refuses the pattern %s', (pattern, reason) => {
  expect(patternProblem(pattern)).toMatch(reason);
});

it('matches a pattern that a backtracking engine would never finish', () => {
  const reading = readAnswer({ type: 'code', pattern: '(a+)+b' }, 'a'.repeat(1000), moment);
  expect(reading).toEqual({ problem: expect.stringContaining('pattern') });
});

describe('any text', () => {
  const words = TABLE.flatMap(([, rows]) => rows.flatMap(([text]) => text.split(' ')));
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.stringMatching(/^[\d.,:/ $+e'-]{1,25}$/),
    fc.array(fc.constantFrom(...words), { maxLength: 5 }).map((some) => some.join(' ')),
  );
  const declaration = fc.constantFrom(...TABLE.map(([one]) => one));

  it('gets a value or a problem', () => {
    const property = fc.property(declaration, text, (declared, answer) => {
      const reading = readAnswer(declared, answer, moment);
      if ('problem' in reading) expect(reading.problem).toMatch(/\w/);
      else expect([null, undefined, NaN, Infinity, '']).not.toContainEqual(reading.value);
    });
    fc.assert(property, { seed: 6, numRuns: 5000 });
  });

  it('is not told of in the problem of a secure variable', () => {
    const property = fc.property(declaration, text, (declared, answer) => {
      const reading = readAnswer({ ...declared, secure: true }, answer, moment);
      if ('problem' in reading) expect(reading.problem).not.toMatch(/It could be|\d is a /);
    });
    fc.assert(property, { seed: 7, numRuns: 2000 });
    expect(
      readAnswer({ type: 'code', pattern: '\\d{4}', secure: true }, '8812 or 8813', moment),
    ).toEqual({
      problem: 'That has more than one code. Give just one.',
    });
  });
});
