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
