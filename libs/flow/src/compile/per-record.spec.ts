import { compileFilter } from '@playbus/expressions';
import { compiled, flowOf, get } from '../testing/definitions';
import { broken, ok, TestRun } from '../testing/test-run';

const entity = (profileSlug, id, properties) => ({
  id,
  profileSlug,
  title: id,
  description: null,
  properties,
  createdAt: '2027-01-01',
  updatedAt: '2027-01-01',
});

const STORE = [
  entity('deal', 'd1', { amount: 10, contact_id: 'c2' }),
  entity('deal', 'd2', { amount: 20, contact_id: null }),
  entity('deal', 'd3', { amount: 30, contact_id: 'c1' }),
  entity('contact', 'c1', { email: 'one', company_id: 'k1' }),
  entity('contact', 'c2', { email: 'two', company_id: 'k1' }),
  entity('contact', 'c3', { email: 'three' }),
  entity('company', 'k1', { city: 'Oulu' }),
];

function world({ verb, args }) {
  if (verb.name === 'entity.update') return ok({ id: args.id });
  if (verb.name !== 'entity.query') return ok();
  const ofKind = STORE.filter(({ profileSlug }) => args.kind.startsWith(profileSlug.slice(0, 4)));
  return ok({
    entities: ofKind
      .filter(args.filter ? compileFilter(args.filter) : Boolean)
      .slice(0, args.limit),
  });
}

const query = (collection, filter = null, more = {}) => ({
  tool: 'query_collection',
  collection,
  filter,
  ...more,
});
const deals = query('deals');
const contacts = query('contacts', 'id IN {{ step1.deals[*].contact_id }}');
const run = (...steps) => new TestRun(flowOf(steps)).finish(world);
const pairs = get('{{ step1.deal.id }}/{{ step2.contact.email }}');

it('runs twice with the right pairs, and records one skip, for 3 deals of which 2 have a contact', () => {
  const { paths, records, progress } = run(deals, contacts, pairs);
  expect(paths).toEqual(['d1/two', 'd3/one']);
  expect(progress).toMatchObject({ status: 'completed', stepsCompleted: 4 });
  expect(records.slice(2)).toMatchObject([
    { nodeId: 'fetch', iteration: [0], status: 'completed' },
    {
      iteration: [1],
      status: 'skipped',
      output: {
        reason: 'The record d2 of "query_collection" has no partner in "query_collection_2".',
      },
    },
    { iteration: [2], status: 'completed' },
  ]);
});

it.each([
  [
    'a plural as one list',
    [deals, get('{{ step1.deals[*].amount | sum }}/{{ deals.length }}/{{ step1.output.count }}')],
    ['60/3/3'],
  ],
  [
    'a bare singular as each record',
    [deals, get('{{ deal.amount }}/{{ deal.properties.amount }}')],
    ['10/10', '20/20', '30/30'],
  ],
  [
    'an empty result as nothing to do',
    [query('deals', 'amount > 99'), get('{{ deal.id }}'), get('after')],
    ['after'],
  ],
  [
    'an empty lookup as nothing to do',
    [query('deals', "id = 'd9'"), get('{{ deal.id }}'), get('after')],
    ['after'],
  ],
  [
    'a lookup in a condition',
    [query('deals', "id = 'd3'"), { if: 'deal.amount = 30', then: [get('{{ deal.id }}')] }],
    ['d3'],
  ],
  [
    'a lookup beside untied records',
    [query('deals', 'amount > 10'), query('contacts', null, { limit: 1 }), pairs],
    ['d2/one', 'd3/one'],
  ],
  [
    'a tied query of one record with its own partner only',
    [deals, { ...contacts, limit: 1 }, pairs],
    ['d3/one'],
  ],
  [
    'a query per record as tied',
    [deals, query('contacts', 'id = {{ deal.contact_id }}'), pairs],
    ['d1/two', 'd3/one'],
  ],
  [
    'a tie through a third query',
    [
      deals,
      contacts,
      query('companies', 'id IN {{ step2.contacts[*].company_id }}'),
      get('{{ deal.id }}/{{ company.city }}'),
    ],
    ['d1/Oulu', 'd3/Oulu'],
  ],
  [
    'a tie from one to many',
    [
      query('companies'),
      query('contacts', 'company_id IN {{ step1.companies[*].id }}', { fields: ['email'] }),
      get('{{ company.id }}/{{ contact.email }}'),
    ],
    ['k1/one', 'k1/two'],
  ],
  [
    'the item of an each before a singular',
    [
      deals,
      {
        each: 'step1.deals',
        as: 'deal',
        do: [{ if: 'deal.amount > 10', then: [get('{{ deal.id }}')] }],
      },
    ],
    ['d2', 'd3'],
  ],
  [
    'the counts of a per-record step',
    [deals, contacts, pairs, get('{{ step3.count }}/{{ step3.skipped }}')],
    ['d1/two', 'd3/one', '2/1'],
  ],
])('reads %s', (_name, steps, paths) => {
  expect(run(...steps)).toMatchObject({ paths, progress: { status: 'completed' } });
});

it.each([
  ['singulars_not_tied', [deals, query('contacts'), pairs]],
  [
    'singulars_not_tied',
    [deals, query('contacts', "id IN {{ step1.deals[*].contact_id }} OR email = 'x'"), pairs],
  ],
  ['singular_not_allowed', [deals, { if: 'deal.amount > 1', then: [] }]],
  ['unknown_field', [deals, get('{{ step1.dael.id }}')]],
  ['unknown_field', [deals, get('{{ deal.id }}'), get('{{ step2.body }}')]],
])('refuses with %s', (code, steps) => expect(compiled(steps).problems).toMatchObject([{ code }]));

it('retries only the records that failed', () => {
  const failing = new TestRun(flowOf([deals, contacts, pairs]));
  failing.finish((effect) => (effect.args.url?.endsWith('one') ? broken() : world(effect)));
  expect(failing.progress).toMatchObject({ status: 'failed', stepsFailed: 1 });
  failing.retry();
  expect(failing.finish(world)).toMatchObject({
    paths: ['d1/two', 'd3/one', 'd3/one'],
    progress: { status: 'completed' },
  });
});

describe('update_records', () => {
  const updates = ({ asked }) =>
    asked.filter(({ verb }) => verb.name === 'entity.update').map(({ args }) => args);

  it('updates each match from its own values', () => {
    const done = run({
      id: 'raise',
      tool: 'update_records',
      collection: 'deals',
      filter: 'amount >= 20',
      set: { amount: '{{ record.amount + 1 }}', title: 'Raised' },
    });
    expect(updates(done)).toEqual([
      { id: 'd2', title: 'Raised', properties: { amount: 21 } },
      { id: 'd3', title: 'Raised', properties: { amount: 31 } },
    ]);
    expect(done.output('raise')).toEqual({ ids: ['d2', 'd3'], count: 2 });
  });

  it('can itself run once per record', () => {
    const done = run(deals, {
      tool: 'update_records',
      collection: 'contacts',
      filter: 'id = {{ deal.contact_id }}',
      set: { last: '{{ record.email }}:{{ deal.amount }}' },
    });
    expect(updates(done).map(({ properties }) => properties.last)).toEqual(['two:10', 'one:30']);
  });
});
