import type { DataChange, Entity, JsonObject } from '@playbus/contracts';
import fc from 'fast-check';
import { checkWhere, type EventTrigger, explainMismatch, type MatchedEvent, TriggerIndex } from '.';

const NOW = '2027-03-20T12:00:00.000Z';
const CREATED = '2027-03-01T12:00:00.000Z';

const parcel = (properties: JsonObject, updatedAt = NOW): Entity => ({
  id: 'p1',
  workspaceId: 'w',
  profileSlug: 'parcel',
  title: 'Lamp',
  description: null,
  properties,
  changedAt: {},
  version: 1,
  createdAt: CREATED,
  updatedAt,
});

function changed(before?: Entity, after?: Entity): MatchedEvent {
  const action = !after ? 'delete' : before ? 'update' : 'create';
  const data = { profileSlug: 'parcel', ...(after ?? before)?.properties };
  return { type: `entity.${action}.completed`, data, time: NOW, change: { before, after } };
}

const update = (before: JsonObject, after: JsonObject) => changed(parcel(before), parcel(after));

const watch = (
  condition?: string,
  on: DataChange[] = ['create', 'update'],
  every = false,
): EventTrigger => ({
  eventPattern: 'entity.*.completed',
  filters: { profileSlug: 'Parcels' },
  on,
  where: condition ? { condition, every } : undefined,
});

/** Through the index, which must agree with the explanation. */
function fires(trigger: EventTrigger, event: MatchedEvent): boolean {
  const index = new TriggerIndex<string>();
  index.add(trigger, 'it');
  const found = index.match(event).length > 0;
  expect(explainMismatch(trigger, event) === undefined).toBe(found);
  return found;
}

it('fires when a record starts to match, and not while it goes on matching', () => {
  const stuck = watch("state = 'stuck'");
  const again = update({ state: 'stuck', kg: 1 }, { state: 'stuck', kg: 2 });
  expect(fires(stuck, changed(undefined, parcel({ state: 'stuck' })))).toBe(true);
  expect(fires(stuck, update({ state: 'moving' }, { state: 'stuck' }))).toBe(true);
  expect(fires(stuck, update({}, { state: 'stuck' }))).toBe(true);
  expect(fires(stuck, again)).toBe(false);
  expect(fires(watch("state = 'stuck'", ['update'], true), again)).toBe(true);
  expect(fires(watch(), again)).toBe(true);
});

it.each([
  ["state = 'stuck' AND changed('kg')", true],
  ["changed('state')", false],
  ['new.kg > old.kg', true],
  ['old.kg = 2', false],
  ['new.kg >= most', true],
  ["title = 'Lamp' AND id = 'p1' AND type = 'parcel' AND kg IN (2, 3)", true],
])('puts %s to an update', (condition, expected) => {
  const event = update({ state: 'stuck', kg: 1, most: 2 }, { state: 'stuck', kg: 2, most: 2 });
  expect(fires(watch(condition), event)).toBe(expected);
});

it('judges the earlier state of a derived field as of its own time', () => {
  const old = watch('age_days >= 14');
  expect(fires(old, changed(parcel({}, CREATED), parcel({ kg: 1 })))).toBe(true);
  expect(fires(old, changed(parcel({}, '2027-03-18T12:00:00.000Z'), parcel({ kg: 1 })))).toBe(
    false,
  );
  const event = changed(parcel({ state: 'a' }, CREATED), parcel({ state: 'a', kg: 1 }));
  expect(fires(watch('days_since_state_changed_at = 19'), event)).toBe(true);
});

it('reads a deleted record as it last was', () => {
  const gone = changed(parcel({ kg: 9 }));
  expect(fires(watch('kg > 5', ['delete']), gone)).toBe(true);
  expect(explainMismatch(watch('kg > 5'), gone)).toBe(
    'It fires on create and update, and this change is delete.',
  );
});

it('names the test that failed, with the values that it read', () => {
  const trigger = watch("kg > 0 AND (state = 'stuck' OR changed('depot'))");
  expect(explainMismatch(trigger, update({ kg: 0 }, { kg: 1, state: 'moving' }))).toMatch(
    /: state is "moving", depot did not change\.$/,
  );
});

it('refuses what cannot be known before a run starts', () => {
  expect(checkWhere('kg > {{ most }}')).toMatchObject([{ code: 'bad_filter' }]);
  expect(checkWhere('trigger.record.kg > 1')).toMatchObject([{ code: 'bad_filter' }]);
  expect(checkWhere('kg >')).toMatchObject([{ code: 'bad_expression' }]);
  expect(checkWhere("changed('kg') AND old.kg < most")).toEqual([]);
});

it('warns of text without quotes', () => {
  expect(checkWhere('kg > 1 AND state != stuck')).toMatchObject([{ severity: 'warning' }]);
  expect(checkWhere('state = new.stuck')).toEqual([]);
});

it('finds through the index just what the condition accepts', () => {
  const value = fc.constantFrom<JsonObject[string]>(1, '1', 'a', true, null, ['a'], [1, 'b'], []);
  const state = fc.record({ x: value, y: value }, { requiredKeys: [] });
  const test = fc
    .tuple(
      fc.constantFrom('x', 'new.y', 'old.x'),
      fc.constantFrom('=', '!=', 'IN'),
      fc.constantFrom('1', "'1'", "'a'", 'true', 'null', "['a']", "[1, 'b']", '[]'),
    )
    .map((parts) => parts.join(' '));
  const condition = fc.array(test, { minLength: 1, maxLength: 2 }).map((all) => all.join(' AND '));
  fc.assert(
    fc.property(condition, state, state, (where, before, after) => {
      fires(watch(where), update(before as JsonObject, after as JsonObject));
    }),
    { seed: 5, numRuns: 2000 },
  );
});
