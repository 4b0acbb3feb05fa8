import { DEFAULT_LIMITS, type JsonObject, Refusal, WEBHOOK_RECEIVED } from '@playbus/contracts';
import { checkWhere } from '@playbus/triggers';
import { checkDefinition } from '../check-definition';
import { buttonApplies, buttonsOf } from './buttons';
import { switchWorker } from './switch-worker';

const whole = (fields: JsonObject) => ({
  name: 'Water',
  goalTemplate: 'Water the beds',
  ...fields,
});
const check = (fields: JsonObject) => checkDefinition('playbook', whole(fields), DEFAULT_LIMITS);
const found = (fields: JsonObject) =>
  check(fields).problems.map(({ code, path }) => `${code} ${path}`);

const DAILY = { type: 'schedule', cron: '0 6 * * *' };
const EVENT = { type: 'event', event: 'soil.dried' };
const BEDS = { subjectProfile: { profileSlug: 'bed' } };
const TELL = {
  steps: [{ tool: 'notify_user', recipient: '{{ context.user_id }}', message: 'Hi' }],
};

describe('one model', () => {
  it.each<JsonObject>([
    { trigger: DAILY },
    { triggerType: 'cron', triggerConfig: { expression: ' 0  6 * * * ' } },
    { triggers: [{ type: 'cron', expression: '0 6 * * *' }] },
    { schedule: '0 6 * * *' },
    { schedule: { cron: '0 6 * * *', enabled: true } },
    { activators: [{ on: 'schedule', cron: '0 6 * * *' }] },
  ])('reads the schedule %j', (fields) => {
    const schedule = { cron: '0 6 * * *', timezone: 'UTC', catchUp: 'latest', overlap: 'allow' };
    expect(check(fields)).toMatchObject({
      problems: [],
      triggers: [{ eventPattern: '', schedule }],
    });
  });

  it.each<JsonObject>([
    { trigger: { type: 'webhook', source: 'Weather', event: 'frost' } },
    {
      triggerType: 'webhook',
      triggerConfig: { webhookSource: { name: 'weather' }, event: 'frost' },
    },
  ])('reads the webhook %j', (fields) => {
    expect(check(fields)).toMatchObject({
      problems: [],
      triggers: [
        { eventPattern: WEBHOOK_RECEIVED, filters: { source: 'weather', event: 'frost' } },
      ],
      references: [{ kind: 'webhookSource' }],
    });
  });

  it('reads a change of data as one trigger, however many changes it takes', () => {
    const trigger = { type: 'data_change', collection: 'beds', where: 'dry' };
    expect(check({ triggers: [trigger, { ...trigger, on: 'delete' }] }).triggers).toMatchObject([
      { eventPattern: 'entity.*.completed', on: ['create', 'update'], where: { every: false } },
      { eventPattern: 'entity.delete.completed', filters: { profileSlug: 'beds' } },
    ]);
  });

  it.each<[JsonObject, JsonObject]>([
    [{ concurrency: 2 }, { concurrency: { limit: 2 } }],
    [{ debounce: '30s' }, { debounce: { periodMs: 30_000 } }],
    [
      { debounce: { period: '1m', timeout: '5m', key: '{{ trigger.payload.subjectId }}' } },
      {
        debounce: { periodMs: 60_000, timeoutMs: 300_000, key: '{{ trigger.payload.subjectId }}' },
      },
    ],
    [{ throttle: '4/hour' }, { throttle: { limit: 4, periodMs: 3_600_000, excess: 'defer' } }],
    [{ maxRunsPerDay: 3 }, { throttle: { limit: 3, periodMs: 86_400_000, excess: 'skip' } }],
  ])('reads the flow control %j', (written, control) => {
    expect(check({ trigger: { ...EVENT, ...written } })).toMatchObject({
      problems: [],
      triggers: [{ control }],
    });
  });

  it("lets a trigger's params fill what is required", () => {
    const params = [{ name: 'litres', type: 'number', required: true }];
    expect(found({ params, trigger: { ...DAILY, params: { litres: 5 } } })).toEqual([]);
    expect(found({ params, triggers: [DAILY, EVENT] })).toEqual(['unfilled_variable params[0]']);
    expect(found({ params, trigger: { ...DAILY, params: { litres: 'lots', litre: 1 } } })).toEqual([
      'unknown_param trigger.params.litre',
      'invalid_param trigger.params.litres',
    ]);
  });
});

describe('scope', () => {
  it.each<JsonObject>([
    { trigger: DAILY, ...TELL },
    { trigger: { ...DAILY, timezone: '{{user.timezone}}' } },
  ])('is personal for %j, in the zone of each user', (fields) => {
    const { impliesPersonal, runnable, triggers, problems } = check(fields);
    expect([impliesPersonal, runnable.guardrails?.scope, problems]).toEqual([true, 'personal', []]);
    expect(triggers).toMatchObject([{ schedule: { timezone: undefined } }]);
  });

  it('is not implied without a schedule, or against what is written', () => {
    expect(check({ trigger: EVENT, ...TELL }).impliesPersonal).toBe(false);
    expect(check({ trigger: DAILY, scope: 'personal', ...TELL }).impliesPersonal).toBe(false);
    expect(found({ trigger: DAILY, scope: 'app_wide', ...TELL })).toEqual([
      'user_is_owner trigger',
    ]);
  });
});

it.each<[JsonObject, string]>([
  [{ trigger: { ...DAILY, cron: '0 0 31 2 *' } }, 'cron_never_fires trigger.cron'],
  [
    { triggerType: 'cron', triggerConfig: { expression: '* *' } },
    'bad_cron triggerConfig.expression',
  ],
  [{ schedule: 'daily' }, 'bad_cron schedule'],
  [{ triggerType: 'cron' }, 'missing_field triggerConfig.expression'],
  [{ trigger: { ...DAILY, timezone: 'Mars/Base' } }, 'unknown_timezone trigger.timezone'],
  [
    { scope: 'app_wide', trigger: { ...DAILY, timezone: '{{ user.timezone }}' } },
    'invalid_trigger trigger.timezone',
  ],
  [
    { trigger: { ...DAILY, overlap: 'skip', concurrency: 2 } },
    'conflicting_fields trigger.concurrency',
  ],
  [{ triggerType: 'webhook' }, 'missing_field triggerConfig.webhookSource'],
  [
    { trigger: { type: 'webhook', source: 'a', secret: '{{ secrets.a }}' } },
    'unused_secret trigger.secret',
  ],
  [{ trigger: { type: 'webhook', source: 'a', event: 'rain.*' } }, 'invalid_field trigger.event'],
  [
    { trigger: { type: 'data_change', collection: 'a', where: 'b =' } },
    'bad_expression trigger.where',
  ],
  [
    { trigger: { type: 'data_change', collection: 'a', on: ['updated'] } },
    'invalid_field trigger.on[0]',
  ],
  [{ trigger: { ...EVENT, debounce: 'soon' } }, 'invalid_field trigger.debounce'],
  [{ trigger: { ...EVENT, throttle: '0/day' } }, 'invalid_rate trigger.throttle'],
  [{ trigger: { ...EVENT, concurrency: 0 } }, 'invalid_field trigger.concurrency'],
  [
    { trigger: { ...EVENT, concurrency: { limit: 1, key: 'bed' } } },
    'invalid_key trigger.concurrency.key',
  ],
  [
    { trigger: { ...EVENT, throttle: '1/day', maxRunsPerDay: 1 } },
    'conflicting_fields trigger.throttle',
  ],
  [{ activators: [{ on: 'created' }] }, 'missing_field activators[0]'],
  [{ ...BEDS, activators: [{ on: 'count' }] }, 'missing_field activators[0].status'],
  [{ ...BEDS, activators: [{ on: 'created', min: 2 }] }, 'invalid_field activators[0].min'],
  [{ ...BEDS, activators: [{ on: 'created' }, { on: 'created' }] }, 'duplicate_key activators[1]'],
])('finds the one problem in %j', (fields, expected) => {
  expect(found(fields)).toEqual([expected]);
});

it.each([
  [{ debounce: 30 }, 'debounce must be text, or keys with values.'],
  [{ concurrency: 'two' }, 'concurrency must be a number, or keys with values.'],
])('names both forms that %j could have taken', (written, message) => {
  expect(check({ trigger: { ...EVENT, ...written } }).problems).toMatchObject([{ message }]);
});

describe('workers', () => {
  it('keeps a status and a property as text in its condition', () => {
    const status = "it's {{ dry }} \\ ${x}";
    const subjectProfile = { profileSlug: 'bed', statusProperty: 'soil state' };
    const [trigger] = check({
      subjectProfile,
      activators: [{ on: 'enters_status', status }],
    }).triggers;
    expect(trigger).toMatchObject({ worker: { key: `enters_status:${status}`, mode: 'propose' } });
    expect(checkWhere((trigger as { where: { condition: string } }).where.condition)).toEqual([]);
  });

  it('is switched where it is declared, or added', () => {
    const playbook = { subjectProfile: { profileSlug: 'bed', activators: [{ on: 'created' }] } };
    expect(switchWorker(playbook, 'created', { enabled: false })).toEqual({
      subjectProfile: { profileSlug: 'bed', activators: [{ on: 'created', enabled: false }] },
    });
    expect(switchWorker(playbook, 'count:dry', { enabled: true, mode: 'run' })).toEqual({
      activators: [{ on: 'count', status: 'dry', mode: 'run' }],
    });
    const codes = ['count:dry', 'dry'].map(
      (key) => (switchWorker(playbook, key, { enabled: false }) as Refusal).code,
    );
    expect(codes).toEqual(['worker_not_found', 'invalid_worker_key']);
  });
});

it.each<[JsonObject, { profileSlug?: string; surface?: string }, boolean]>([
  [{}, { profileSlug: 'bed', surface: 'dashboard' }, true],
  [{ collection: 'Beds' }, { profileSlug: 'bed' }, true],
  [{ collection: 'beds' }, { profileSlug: 'pot' }, false],
  [{ surfaces: ['seed_tray_detail_page'] }, { profileSlug: 'seed_trays' }, true],
  [{ surfaces: ['seed_tray_detail_page'] }, { profileSlug: 'seed' }, false],
  [{ surfaces: ['dashboard'] }, { profileSlug: 'bed' }, false],
  [{ surfaces: ['dashboard'] }, { surface: 'Dashboard' }, true],
  [{ surfaces: ['dashboard'] }, { surface: 'bed_list' }, false],
])('says whether the button %j applies to %j', (written, filter, expected) => {
  const fields = { trigger: { type: 'user_triggered', ...written } };
  const buttons = buttonsOf(whole(fields), check(fields).triggers);
  expect(buttons.map((button) => buttonApplies(button, filter))).toEqual([expected]);
});

it('offers a manual playbook that reads a selection on every list, and nowhere else', () => {
  const buttons = (fields) => buttonsOf(whole(fields), check(fields).triggers);
  const steps = [{ end: '{{ context.selected_ids | length }} trays' }];
  const filters = [{ profileSlug: 'bed' }, { surface: 'bed_list' }, { surface: 'dashboard' }];
  expect(
    buttons({ steps }).flatMap((button) => filters.map((filter) => buttonApplies(button, filter))),
  ).toEqual([true, true, false]);
  expect(buttons({ steps, trigger: { type: 'event', event: 'tray.sown' } })).toEqual([]);
  expect(buttons({ steps: [{ end: 'No trays' }] })).toEqual([]);
});
