import type { Declaration } from '../declaration';
import { readAnswer, readValue } from '../read-answer';
import { findMentions } from './labels';

const moment = { now: Date.UTC(2027, 0, 5), timezone: 'UTC' };
const bill: Declaration = {
  type: 'document',
  fields: {
    supplier: {},
    total: { type: 'number', label: 'Amount due' },
    due_date: { type: 'date' },
    note: { required: false },
  },
};
const value = { supplier: 'Fern Ltd', total: 1250.5, due_date: '2027-03-14', note: null };

it.each([
  'Supplier: Fern Ltd\nAmount due: $1,250.50\nDue date: 14 March',
  '\uFEFFBILL\r\n\r\n SUPPLIER :  Fern Ltd \r\ntotal:1250.5\r\nNote:\r\nDue-Date:\t2027-03-14\r\n',
  '- **Supplier:** Fern Ltd\n- **Total**: 1250.50\nTotal: $1,250.50\nDue date: 14/03/2027',
  'Supplier: Fern Ltd Amount due: 1250.5, Due date: 14 March',
  'Supplier\tTotal\nSupplier\tFern Ltd\nTotal\t1250.5\nDue date\t14 March',
  '{"Supplier":"Fern Ltd","total":1250.5,"dueDate":"2027-03-14","__proto__":{"note":"x"}}',
  '```json\n{"supplier":"Fern Ltd",\n"total":1250.5,"due_date":"14 March"}\n```',
  'Supplier: Fern\u00a0Ltd\nTotal: 1\u00a0250,50\nDue date: 14\u00a0March',
])('reads the fields of %j', (text) => {
  expect(readAnswer(bill, text, moment)).toEqual({ value });
});

it('asks for each field that is missing or doubtful, in turn', () => {
  let partial;
  const problems = [];
  for (const text of ['Total: 1\nTotal: 2\nDue date: 03/04', 'Fern Ltd', 'lots', '1250.5']) {
    const reading: any = readAnswer(bill, text, { ...moment, partial });
    partial = reading.partial;
    problems.push(reading.problem);
  }
  expect(problems).toEqual([
    'Still needed: supplier, Amount due, due_date. What is "supplier"?',
    'Still needed: Amount due, due_date. What is "Amount due"?',
    expect.stringMatching(/"Amount due"\? Give one number/),
    'Still needed: due_date. What is "due_date"?',
  ]);
  expect(readAnswer(bill, '14 March', { ...moment, partial })).toEqual({ value });
});

it('takes nothing from JSON that is broken', () => {
  const text = '// A bill\n{\n"supplier": "Fern Ltd",\n}';
  expect(readAnswer(bill, text, moment)).toMatchObject({ partial: { note: null } });
  expect(readAnswer(bill, text, moment)).not.toHaveProperty('partial.supplier');
});

it('takes an object as a starting value', () => {
  expect(readValue(bill, value, moment)).toEqual({ value });
  expect(readValue(bill, [], moment)).toHaveProperty('problem');
});

it.each([
  ['Maker\tTown\nFern Ltd\tLeeds', undefined],
  ['Maker\tTown\tPhone', undefined],
  ['Maker\tFern Ltd\nTown\tLeeds\nSize\t4', 'Fern Ltd'],
  ['Maker: Fern Ltd \tOrder no: 7', 'Fern Ltd'],
])('takes no heading or other column for a value in %j', (text, maker) => {
  expect(findMentions({ maker: {}, size: {} }, text).get('maker')?.[0]).toBe(maker);
});
