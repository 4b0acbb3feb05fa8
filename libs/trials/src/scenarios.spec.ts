import { DEFAULT_LIMITS } from '@playbus/contracts';
import { runScenarios } from './scenarios';

async function run(definition: string, scenario: string) {
  const files = [{ name: 'a.test.yaml', source: scenario }];
  const beside = [{ name: 'a.yaml', source: definition }];
  return (await runScenarios(files, beside, DEFAULT_LIMITS)).results[0];
}

const GATED = `steps:
  - { id: gate, approve: Send it? }
  - { tool: send_email, to: a@example.com, subject: Hi, body: Hello }`;
const WAITING = `steps:
  - { id: paid, wait: { event: order.paid, where: total > 5, timeout: 2d } }
  - end: 'Late: {{ steps.paid.output.timed_out }}'`;
const CALLING = `steps:
  - { id: call, tool: fetch, url: 'https://api.test/a', on_error: [{ end: Down }] }
  - end: Up`;

it.each([
  [
    'a gate covers the send that it shows',
    GATED,
    'expect: { actions: [{ decision: propose }, { decision: allow }] }',
  ],
  [
    'a gate is rejected',
    GATED,
    'mocks: { gate: { rejected: true } }\nexpect: { status: rejected, actions: [{}] }',
  ],
  [
    'a wait gets its event',
    WAITING,
    "mocks: { paid: { event: { type: order.paid, data: { total: 9 } } } }\nexpect: { message: 'Late: false' }",
  ],
  [
    'a wait passes over another',
    WAITING,
    "mocks: { paid: { event: { type: order.paid, data: { total: 1 } } } }\nexpect: { message: 'Late: true' }",
  ],
  [
    'a call gets a 500',
    CALLING,
    'mocks: { call: { output: { status: 500 } } }\nexpect: { says: [Down] }',
  ],
  [
    'an agent answers',
    "steps: [{ id: sum, agent: Sum it up }, { end: '{{ steps.sum.output.result }}' }]",
    'mocks: { sum: { output: { result: Calm } } }\nexpect: { message: Calm }',
  ],
  [
    'a child gives its variables',
    "steps: [{ id: sub, playbook: Other }, { end: '{{ steps.sub.output.outputs.fee }}' }]",
    "mocks: { sub: { output: { outputs: { fee: 4 } } } }\nexpect: { message: '4' }",
  ],
  [
    'a verb that is called by name is judged as its action',
    `guardrails: { allowed_recipients: [yard.example] }
steps:
  - { id: made, tool: capability, verbId: entity_create, inputMapping: { profileSlug: boat, title: Tern } }
  - { id: boats, tool: query_collection, collection: boats }
  - say: '{{ steps.boats.count }} boat'
  - { tool: capability, verbId: send_email, inputMapping: { to: a@example.com, subject: Hi, body: Hello } }`,
    `expect:
  status: blocked_by_policy
  says: [1 boat]
  actions: [{ verb: entity.create, decision: allow }, { verb: email.send, code: recipient_not_allowed }]`,
  ],
  [
    "a capability's verb that only reads needs no approval, and an unknown one does",
    `kind: capability
name: Tides
baseUrl: https://tides.test
verbs: [{ name: read_tide, pathTemplate: /now }]
---
steps:
  - { id: tide, tool: capability, verbId: read_tide }
  - { tool: capability, verbId: open_lock, inputMapping: { gate: 2 } }
  - end: '{{ steps.tide.output.height }} m'`,
    `mocks: { tide: { output: { height: 3 } } }
expect: { message: 3 m, actions: [{ verb: open_lock, args: { gate: 2 }, decision: propose }] }`,
  ],
  [
    "a personal playbook's drafts count for its user, whomever they name",
    `guardrails: { scope: personal, rate_limit_per_user: 1/day }
steps:
  - { tool: draft_for_approval, recipient: a@example.com, subject: Hi, body: Hello, owner: ann }
  - { tool: draft_for_approval, recipient: b@example.com, subject: Hi, body: Hello, owner: bo }`,
    'expect: { actions: [{ decision: propose }, { code: rate_limited }] }',
  ],
  [
    'a query sorts values of mixed types',
    "steps: [{ id: all, tool: query_collection, collection: parts, sort: rank }, { end: 'In order: {{ steps.all.entities[0].id }} {{ steps.all.entities[1].id }}' }]",
    `entities:
  - { id: text, profileSlug: part, properties: { rank: b } }
  - { id: ten, profileSlug: part, properties: { rank: 10 } }
  - { id: two, profileSlug: part, properties: { rank: 2 } }
expect: { message: 'In order: two ten' }`,
  ],
  [
    'an object to dedupe by fails the step',
    'steps: [{ tool: entity_create, title: Tern, properties: { berth: { row: 2 } }, dedupeBy: berth }]',
    'expect: { status: failed }',
  ],
  [
    'a webhook fires',
    "trigger: { type: webhook, source: till, event: sale }\nsteps: [{ end: '{{ trigger.body.item }}' }]",
    'webhook: { source: till, event: sale, body: { item: Rope } }\nexpect: { message: Rope }',
  ],
])('passes when %s', async (_name, definition, scenario) => {
  expect(await run(definition, scenario)).toMatchObject({ mismatches: [], problems: [] });
});

it('fails on a failed run that the scenario says nothing of', async () => {
  const result = await run('steps: [{ fail: Broken }]', 'expect: { actions: [] }');
  expect(result).toMatchObject({
    passed: false,
    mismatches: [{ path: 'status', actual: 'failed' }],
  });
});

it('places a misspelt field', async () => {
  const result = await run(CALLING, 'expect: { status: completed }\nmokcs: {}');
  expect(result?.problems).toMatchObject([{ line: 2, hint: 'Did you mean "mocks"?' }]);
});

it('finds the definition beside it whatever the case and the accents of their names', async () => {
  const files = [{ name: 'the\u0301.TEST.yml', source: 'expect: { message: Tea }' }];
  const beside = [
    { name: 'Thé.YAML', source: 'steps: [end: Tea]' },
    { name: 'coffee.yaml', source: 'steps: [end: Coffee]' },
  ];
  expect((await runScenarios(files, beside, DEFAULT_LIMITS)).results).toMatchObject([
    { passed: true },
  ]);
});

it('names a decomposed accent in a scenario that fails, and in no other', async () => {
  const scenario = 'expect: { message: The\u0301 }';
  expect(await run('steps: [end: Thé]', scenario)).toMatchObject({
    passed: false,
    problems: [{ code: 'decomposed_accent' }],
  });
  expect(await run('steps: [end: The\u0301]', scenario)).toMatchObject({ passed: true });
});
