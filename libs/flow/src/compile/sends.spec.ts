import { compiled, flowOf } from '../testing/definitions';
import { proposed } from '../testing/proposals';
import { ok, TestRun } from '../testing/test-run';
import { needsWith } from './message-templates';

const templates = {
  due: { subject: 'About {{ bike }}', body: '{{ bike }} is due, {{ trigger.payload.name }}.' },
  each: { subject: 'Hello', body: 'Bring back {{ rental.title }}.' },
};
const rental = (id) => ({
  id,
  profileSlug: 'rental',
  title: `Bike ${id}`,
  properties: { email: `${id}@example.com` },
});
const rentals = { tool: 'query_collection', collection: 'rentals' };
const email = { tool: 'send_email', to: 'ada@example.com', subject: 'Hi', body: 'Text' };
const draft = { tool: 'draft_for_approval' };

function run(steps, payload = { name: 'Ada' }, start = {}) {
  const flow = flowOf([steps].flat(), { templates });
  return new TestRun(flow, payload, { context: { user_id: 'u1' }, ...start }).settle((effect) =>
    effect.risk === 'read' ? ok({ entities: [rental('r1'), rental('r2')] }) : proposed(effect),
  );
}
const effectOf = (...given) => run(...given).asked.at(-1);
const problemsOf = (step) =>
  compiled([step], { templates, constants: { names: [], complete: true } }).problems.map(
    ({ code, path }) => `${code} ${path}`,
  );

describe('sends', () => {
  it('takes addresses singly, in lists and from data, and keeps a name a name', () => {
    const step = {
      ...email,
      to: '{{ trigger.payload.name }} <ada@example.com>',
      cc: '{{ trigger.payload.cc }}',
      bcc: [],
    };
    expect(effectOf(step, { name: 'x@else.test, "A"', cc: ['bo@example.com'] }).args).toEqual({
      to: ['"x@else.test, \\"A\\"" <ada@example.com>'],
      cc: ['bo@example.com'],
      subject: 'Hi',
      body: 'Text',
    });
  });

  it.each([
    [{ subject: '{{ trigger.payload.x }}' }, 'a\r\nBcc: x@else.test', 'line break'],
    [{ subject: 'a\nb' }, '', 'line break'],
    [
      { subject: null, template: 'due', context: { bike: '{{ trigger.payload.x }}' } },
      'a\nb',
      'line break',
    ],
    [{ to: '{{ trigger.payload.x }}' }, 'a@example.com\nb@else.test', 'line break'],
    [{ to: '{{ trigger.payload.x }}' }, null, 'must be an email address'],
    [{ to: '{{ trigger.payload.x }}' }, [], 'no address'],
    [{ body: null, template: 'lost' }, '', 'no template "lost"'],
  ])('fails %j before any action', (more, x, words) => {
    const { asked, progress } = run({ ...email, ...more }, { x });
    expect(asked).toEqual([]);
    expect(progress.error).toContain(words);
  });

  it('escapes values for Slack, in text, templates and blocks', () => {
    const name = '{{ trigger.payload.name }}';
    const blocks = [
      { text: { type: 'mrkdwn', text: `*${name}*` } },
      { text: { type: 'plain_text', text: name } },
    ];
    const step = {
      tool: 'send_slack',
      channel: '#shop',
      template: 'due',
      context: { bike: 'A&B' },
      blocks,
    };
    expect(effectOf(step, { name: '<!here>' }).args).toMatchObject({
      text: 'A&amp;B is due, &lt;!here&gt;.',
      blocks: [{ text: { text: '*&lt;!here&gt;*' } }, { text: { text: '<!here>' } }],
    });
  });

  it('governs an outside call and a text message as sends', () => {
    expect(effectOf({ tool: 'call_external', url: 'https://api.test/a' }).risk).toBe('send');
    expect(effectOf({ tool: 'send_sms', to: '+15550100', body: 'Hi' })).toMatchObject({
      risk: 'send',
      args: { to: '+15550100' },
    });
  });
});

describe('templates', () => {
  it('read the context first, and fill a value once', () => {
    const context = { bike: '{{ trigger.payload.name }}', trigger: { payload: { name: 'you' } } };
    const step = { tool: 'send_email', to: 'a@example.com', template_id: 'due', context };
    expect(effectOf(step, { name: '{{ secrets.key }}' }).args.body).toBe(
      '{{ secrets.key }} is due, you.',
    );
  });

  it("make a step run per record, if they are the definition's own", () => {
    const { asked } = run([rentals, { ...draft, template: 'each' }]);
    expect(asked.slice(1).map(({ args }) => args.body)).toEqual([
      'Bring back Bike r1.',
      'Bring back Bike r2.',
    ]);
  });

  it('come from the workspace too, and say what else must be loaded', () => {
    const steps = [rentals, { ...draft, recipient: '{{ rental.email }}', template: 'shared' }];
    const shared = { subject: '{{ shop }}', body: '{{ rental.title }}, says {{ user.handle }}' };
    const start = { templates: { shared }, constants: { shop: 'Spokes' }, user: { handle: 'bo' } };
    expect(effectOf(steps, {}, start).args).toMatchObject({
      subject: 'Spokes',
      body: 'Bike r2, says bo',
    });
    const { needs, references } = flowOf(steps);
    expect(needs).toMatchObject({ templates: ['shared'], user: false });
    expect(references).toContainEqual({ kind: 'template', name: 'shared', path: '[1].template' });
    expect(needsWith(needs, { shared })).toMatchObject({
      user: true,
      constants: expect.arrayContaining(['shop']),
    });
  });

  it('cannot read a secret', () => {
    const start = { templates: { shared: { body: '{{ secrets.key }}' } } };
    expect(run({ ...draft, template: 'shared' }, {}, start).progress.error).toContain(
      '"secrets.key" is missing',
    );
  });
});

describe('a draft', () => {
  it('is the same in both spellings, and the run goes on', () => {
    const short = {
      ...draft,
      recipient: 'a@example.com',
      owner: 'bo',
      template: 'due',
      context: { bike: 'B7' },
    };
    const long = {
      ...draft,
      underlying: 'send_email',
      owner: 'bo',
      payload: { to: 'a@example.com', subject: 'About B7', body: 'B7 is due, Ada.' },
    };
    for (const step of [short, long]) {
      const filed = run({ id: 'd', ...step });
      expect(filed.asked[0]).toMatchObject({
        verb: { name: 'email.send' },
        proposal: { always: true, waits: false, owner: 'bo' },
      });
      expect(filed.asked[0].args).toEqual({ ...long.payload, to: ['a@example.com'] });
      expect(filed.output('d')).toEqual({ status: 'drafted', proposalId: 'p:d' });
      expect(filed.progress.status).toBe('completed');
    }
  });

  it('shows its context for an unknown template, and must be edited to go outside', () => {
    const step = { ...draft, template: 'late_return', context: { days: 3 } };
    expect(effectOf(step)).toMatchObject({
      args: { user: 'u1', title: 'Late return', body: 'days: 3' },
      proposal: { needsEdit: undefined },
    });
    expect(effectOf({ ...step, recipient: 'a@example.com' })).toMatchObject({
      args: { subject: 'Late return', body: '' },
      proposal: { needsEdit: expect.stringContaining('late_return'), context: { days: 3 } },
    });
  });

  it('names its record, and explains itself', () => {
    const steps = [
      rentals,
      { if: 'true', then: [{ ...draft, body: 'Hi', reasoning: '{{ rental.title }} is late.' }] },
    ];
    const { proposal, reasoning } = effectOf(steps, { eventType: 'day.ended', data: { big: 'x' } });
    expect(proposal.record).toBe('r2');
    expect(reasoning()).toEqual({
      summary: 'Bike r2 is late.',
      trigger: { eventType: 'day.ended' },
      records: [{ id: 'r2', profileSlug: 'rental', title: 'Bike r2' }],
      steps: [
        { nodeId: 'query_collection', kind: 'query_collection', summary: 'Found 2 records.' },
        { nodeId: 'if', kind: 'condition', summary: 'Took the branch "yes".' },
      ],
    });
  });

  it('never gives two items of a loop the same record', () => {
    const start = { trigger: { record: rental('r9') } };
    const records = (each) =>
      run({ each, do: [{ ...draft, body: 'Hi' }] }, {}, start).asked.map(
        ({ proposal }) => proposal.record,
      );
    expect(records(['a', { id: 'b' }])).toEqual(['r9,a', 'r9,b']);
    expect(records([{ n: 1 }, { n: 2 }])).toEqual([undefined, undefined]);
  });

  it('masks the secrets of a call', () => {
    const payload = { url: 'https://api.test/a', headers: { key: '{{ secrets.key }}' } };
    expect(effectOf({ ...draft, underlying: 'call_external', payload })).toMatchObject({
      risk: 'send',
      args: { headers: { key: '••••••' }, secrets: [{ name: 'key' }] },
    });
  });
});

it('queries the action log and proposals', () => {
  const flow = flowOf([
    { tool: 'query_collection', collection: 'AgentAction', sort: 'created_at desc' },
    { tool: 'proposals_query', status: 'pending, approved', since: '1d' },
    { say: '{{ step1.entities[0].id }} {{ step2.count }}' },
  ]);
  const { asked, progress } = new TestRun(flow).settle(() =>
    ok({ actions: [{ id: 'a1' }], proposals: [{}] }),
  );
  expect(asked).toMatchObject([
    {
      verb: { name: 'action.query' },
      args: { orderBy: { field: 'created_at', descending: true } },
    },
    { args: { statuses: ['pending', 'approved'], since: '2027-02-28T09:00:00.000Z', limit: 20 } },
  ]);
  expect(progress.message).toBe('a1 1');
  expect(flow.references).toEqual([]);
});

it.each([
  [{ tool: 'call_external', via: 'calendar', url: 'https://api.test' }, 'unsupported [0].via'],
  [
    { tool: 'update_records', collection: 'agent_actions', filter: 'true', set: {} },
    'read_only_kind [0].collection',
  ],
  [
    { tool: 'entity_create', profileSlug: 'AgentAction', title: 'x' },
    'read_only_kind [0].profileSlug',
  ],
  [{ tool: 'send_sms', to: 15550100, body: 'Hi' }, 'invalid_field [0].to'],
  [{ ...email, body: null }, 'missing_field [0].body'],
  [{ ...draft, underlying: 'send_fax' }, 'invalid_field [0].underlying'],
  [{ ...draft, body: 'Hi', payload: 'x' }, 'invalid_field [0].payload'],
  [
    { ...draft, underlying: 'send_sms', payload: { to: '+1', body: 'x', cc: 'y' } },
    'unknown_field [0].payload.cc',
  ],
  [{ ...draft, template: 'due' }, 'unknown_name [0].template'],
  [{ say: '{{ user.phone }}' }, 'unknown_field [0].say'],
])('refuses %j on save', (step, problem) => {
  expect(problemsOf(step)).toEqual([problem]);
});
