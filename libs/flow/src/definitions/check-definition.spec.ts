import { DEFAULT_LIMITS, type DefinitionKind, type JsonObject, Refusal } from '@playbus/contracts';
import { checkDefinition, loadRunnable, type Runnable } from './check-definition';
import { differences } from './differences';
import { renderGoal } from './goal';
import { bindParams } from './inputs';

const check = (fields: JsonObject, kind: DefinitionKind = 'playbook') =>
  checkDefinition(
    kind,
    { name: 'Audit', goalTemplate: 'Audit the stock', ...fields },
    DEFAULT_LIMITS,
  );
const found = (fields: JsonObject) =>
  check(fields).problems.map(({ code, path }) => `${code} ${path}`);
const load = (fields: JsonObject) =>
  loadRunnable(
    'playbook',
    { name: 'Audit', goalTemplate: 'Audit', ...fields },
    DEFAULT_LIMITS,
  ) as Runnable;

const stage = { key: 'count', name: 'Count', category: 'started' };

describe('triggers', () => {
  it.each<JsonObject>([
    { triggerType: 'event', triggerConfig: { eventPattern: 'shelf_emptied' } },
    { trigger: 'event', triggerConfig: { eventPattern: 'shelf_emptied' } },
    { trigger: { type: 'event', event: 'shelf_emptied' } },
    { triggers: [{ type: 'event', event_name: 'shelf_emptied' }] },
  ])('reads %j as the one model', (fields) => {
    expect(check(fields)).toMatchObject({
      problems: [],
      triggers: [{ type: 'event', eventPattern: 'shelf_emptied' }],
    });
  });

  it('takes no trigger, and a button, as manual', () => {
    expect(check({}).triggers).toEqual([{ type: 'manual' }]);
    expect(check({ trigger: { type: 'user_triggered', button_label: 'Audit' } }).triggers).toEqual([
      { type: 'manual', button: true, buttonLabel: 'Audit' },
    ]);
  });
});

describe("Synap's event triggers", () => {
  const on = (triggerConfig: JsonObject) => check({ triggerType: 'event', triggerConfig });

  it('reads a condition beside the filters, and both names of a channel message', () => {
    const eventPattern = 'relation.create.completed';
    expect(on({ eventPattern, relationType: 'stocks', filters: { a: 1 } })).toMatchObject({
      problems: [],
      triggers: [{ filters: { relationType: 'stocks', a: 1 } }],
    });
    expect(on({ eventPattern: 'channel_message.create.completed' }).triggers).toMatchObject([
      { eventPattern: 'channel_message.created.completed' },
    ]);
  });

  it.each<[JsonObject, string]>([
    [{ eventPattern: 'entity.transition.completed' }, 'unknown_event_type'],
    [{ eventPattern: 'entity.*', filters: { 'properties.aisle': 4 } }, 'doubtful_filter'],
  ])('warns that %j never fires', (config, code) => {
    expect(on(config).problems).toMatchObject([{ severity: 'warning', code }]);
  });
});

describe('problems', () => {
  it.each<[JsonObject, string]>([
    [{ trigger: { type: 'manual', concurrency: 1 } }, 'trigger.concurrency'],
    [{ scope: 'project' }, 'scope'],
    [{ triggerConfig: { audience: 'me' } }, 'triggerConfig.audience'],
  ])('names %j as unsupported', (fields, path) => {
    expect(found(fields)).toEqual([`unsupported ${path}`]);
  });

  it.each<[JsonObject, string]>([
    [{ goalTemplate: 'Audit {aisle}' }, 'undeclared_param goalTemplate'],
    [
      { stages: [stage, { ...stage, key: 'sent', gate: { kind: 'awaits' } }] },
      'missing_field stages[1].gate.proposalType',
    ],
    [
      {
        stages: [
          stage,
          { ...stage, key: 'sent', gate: { proposalType: 'email.send', approvers: ['ana'] } },
        ],
      },
      'invalid_field stages[1].gate',
    ],
    [
      { goalTemplate: '{{aisle}}', params: [{ name: 'aisle' }] },
      'invalid_placeholder goalTemplate',
    ],
    [{ params: [{ name: 'a' }], variables: { a: {} } }, 'duplicate_name variables.a'],
    [
      { params: [{ name: 'a', type: 'number', default: 'few' }] },
      'invalid_param params[0].default',
    ],
    [{ variables: { a: { pattern: '(' } } }, 'invalid_pattern variables.a.pattern'],
    [{ templates: { ['__proto__']: { body: 5 } } }, 'invalid_name templates.__proto__'],
    [{ stages: [stage, stage] }, 'duplicate_key stages[1].key'],
    [{ triggerConfig: { eventPattern: 'a.b' } }, 'invalid_trigger triggerConfig.eventPattern'],
    [{ triggerType: 'event' }, 'missing_field triggerConfig.eventPattern'],
    [{ triggerType: 'manual', triggers: [] }, 'conflicting_fields triggers'],
    [
      { trigger: { type: 'event', event: 'a' }, params: [{ name: 'a', required: true }] },
      'unfilled_variable params[0]',
    ],
    [
      { criteria: [{ key: 'a', statement: 'A', check: { kind: 'evidence' } }] },
      'missing_field criteria[0].check.evidenceKey',
    ],
  ])('finds the one in %j', (fields, expected) => {
    expect(found(fields)).toEqual([expected]);
  });

  it('reports all at once, with a suggestion for each slip', () => {
    const { problems } = check({
      descripton: 'x',
      trigger: { type: 'event', event: 'a', filter: {} },
      stages: [{ ...stage, category: 'startd' }],
      guardrails: { max_step: 1 },
    });
    expect(problems.map(({ hint }) => hint).sort()).toEqual(
      ['description', 'filters', 'max_steps', 'started'].map((name) => `Did you mean "${name}"?`),
    );
  });
});

describe('starting values', () => {
  const runnable = load({
    goalTemplate: 'Count {aisle} {times} times for {mail}, as {"json": 1}',
    params: [
      { name: 'aisle', required: true },
      { name: 'times', type: 'number', default: 1 },
      { name: 'size', type: 'choice', options: ['Small', 2] },
    ],
    variables: {
      urgent: { type: 'boolean' },
      mail: { type: 'email' },
      bin: { type: 'code', pattern: 'B\\d' },
    },
  });

  const moment = { now: 0, timezone: 'UTC' };

  it('reads text as the declared type, and fills in defaults', () => {
    expect(
      bindParams(runnable, { aisle: '007', urgent: 'True', size: 'small', bin: 'B2' }, moment),
    ).toEqual({
      aisle: '007',
      times: 1,
      urgent: true,
      size: 'Small',
      bin: 'B2',
    });
    expect(bindParams(runnable, { aisle: 4, times: '9007199254740993' }, moment)).toEqual({
      aisle: '4',
      times: 9007199254740993n,
    });
  });

  it('refuses each missing, unknown and ill-typed value', () => {
    const refusal = bindParams(
      runnable,
      {
        aisel: 'A',
        times: '1.500',
        mail: 'x',
        bin: 'B22',
      },
      moment,
    ) as Refusal;
    expect(refusal.problems?.map(({ code, path }) => `${code} ${path}`)).toEqual([
      'unknown_param params.aisel',
      'missing_param params.aisle',
      'invalid_param params.times',
      'invalid_param params.mail',
      'invalid_param params.bin',
    ]);
  });

  it('renders a goal once', () => {
    expect(renderGoal(runnable, { aisle: '{times} $& {{secrets.key}}', times: 2 })).toBe(
      'Count {times} $& {{secrets.key}} 2 times for (mail not given), as {"json": 1}',
    );
  });

  it('does not load what has errors', () => {
    expect(load({ goalTemplate: '{nobody}' })).toBeInstanceOf(Refusal);
  });
});

it('shows an inserted item as one difference', () => {
  expect(differences({ list: [1, 2, 3], gone: 0 }, { list: [1, 9, 2, 3] })).toEqual([
    { path: 'list[1]', after: 9 },
    { path: 'gone', before: 0 },
  ]);
});
