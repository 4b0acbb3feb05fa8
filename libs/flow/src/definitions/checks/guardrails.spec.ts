import { DEFAULT_LIMITS, type JsonObject } from '@playbus/contracts';
import { checkDefinition } from '../check-definition';

const DAY = 86_400_000;
const check = (guardrails: JsonObject, fields: JsonObject = {}) =>
  checkDefinition(
    'playbook',
    { name: 'Remind', goalTemplate: 'Remind the tenants', guardrails, ...fields },
    DEFAULT_LIMITS,
  );

it('compiles each guardrail, and names the excluded kinds for the workspace to look up', () => {
  const allowed = ['example.com', '@bücher.example', 'pat@example.org', '+358', '#rents'];
  const { problems, runnable, references } = check({
    risk_tier: 'draft_and_approve',
    rate_limit_per_user: '10/day',
    rate_limit_per_recipient: '1/2_weeks',
    allowed_recipients: allowed,
    exclude_recipients_in: ['moved_out'],
    undo_window: '24h',
    scope: 'personal',
  });
  expect(problems).toEqual([]);
  expect(runnable.guardrails).toStrictEqual({
    riskTier: 'draft_and_approve',
    ratePerUser: { count: 10, windowMs: DAY },
    ratePerRecipient: { count: 1, windowMs: 14 * DAY },
    allowedRecipients: allowed,
    excludeRecipientsIn: ['moved_out'],
    undoWindowMs: DAY,
    scope: 'personal',
  });
  expect(references).toEqual([
    { kind: 'entityKind', name: 'moved_out', path: 'guardrails.exclude_recipients_in[0]' },
  ]);
});

it('leaves them out when governance has none to apply', () => {
  const idle = { max_steps: 5, scope: 'app_wide', exclude_recipients_in: [] };
  expect(check(idle).runnable.guardrails).toBeUndefined();
});

it('takes the scope from the top level too', () => {
  expect(check({}, { scope: 'personal' }).runnable.guardrails).toEqual({ scope: 'personal' });
  expect(check({ scope: 'app_wide' }, { scope: 'personal' }).problems).toMatchObject([
    { code: 'conflicting_fields', path: 'guardrails.scope' },
  ]);
});

it.each([
  [' 3 / Hour ', 3, DAY / 24],
  ['0/week', 0, 7 * DAY],
  ['5/36h', 5, 1.5 * DAY],
  ['2/30 days', 2, 30 * DAY],
])('reads the rate %j', (written, count, windowMs) => {
  expect(check({ rate_limit_per_user: written }).runnable.guardrails).toEqual({
    ratePerUser: { count, windowMs },
  });
});

it.each<[JsonObject, string]>([
  ...['10', '10/', '-1/day', '1.5/day', '1/0_days', '1/month', '1/M', '9999999999/day'].map(
    (rate): [JsonObject, string] => [{ rate_limit_per_user: rate }, 'invalid_rate'],
  ),
  ...['*.example.com', 'a.com, b.com', 'https://example.com', '358', 'sales', ''].map(
    (entry): [JsonObject, string] => [{ allowed_recipients: [entry] }, 'invalid_recipient'],
  ),
  [{ allowed_recipients: [] }, 'no_recipients'],
  [{ allowed_recipients: [358] }, 'invalid_field'],
  [{ undo_window: 'soon' }, 'invalid_field'],
  [{ risk_tier: 'high' }, 'invalid_field'],
])('finds the one problem in %j', (guardrails, code) => {
  expect(check(guardrails).problems).toMatchObject([{ code }]);
});
