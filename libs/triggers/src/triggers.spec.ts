import fc from 'fast-check';
import { checkEventTrigger, checkEventType, checkPattern, explainMismatch } from './index';
import { matchesPattern, patternRegex, TriggerIndex } from './index';

const time = '2027-03-10T12:00:00.000Z';
const seeded = { seed: 20270310, numRuns: 300 };
const dotted = (...words: string[]) =>
  fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 3 }).map((all) => all.join('.'));
const types = dotted('entity', 'a+', 'requested', 'completed');
const patterns = dotted('entity', 'a+', 'requested', 'completed', '*', '*', '*');

describe('patterns', () => {
  it.each([
    ['entity.*', 'entity.create.completed', true],
    ['entity.*', 'entity', false],
    ['entity.*.completed', 'entity.update.completed', true],
    ['*.paid', 'shop.order.paid', false],
    ['entity.create', 'entity.create.completed', false],
    ['*', 'entity.create.requested', false],
    ['entity.create.*', 'entity.create.denied', false],
    ['entity.*', 'entity.create.validated', false],
    ['entity.*.requested', 'entity.create.requested', true],
    ['refund.*', 'refund.requested', true],
  ])('%s against %s is %s', (pattern, type, expected) => {
    expect(matchesPattern(pattern, type)).toBe(expected);
  });

  it('mean the same as their regular expressions', () => {
    const agree = fc.property(patterns, types, (pattern, type) => {
      expect(new RegExp(patternRegex(pattern)).test(type)).toBe(matchesPattern(pattern, type));
    });
    fc.assert(agree, { ...seeded, numRuns: 2000 });
  });

  it.each(['', 'a..b', 'a.', 'order*', 'a.**', 'a.>', 'a b', 'a'.repeat(201)])(
    'refuses %j',
    (pattern) => expect(checkPattern(pattern)).toMatchObject([{ code: 'bad_pattern' }]),
  );
});

describe('the type of an outside event', () => {
  it.each(['Entity.x', 'run', '', '.a', 'a.*', 'a>', 'a b', 'a\n', 'a\u200b', 'a'.repeat(201)])(
    'cannot be %j',
    (type) => expect(checkEventType(type)).toEqual(expect.any(String)),
  );

  it.each(['refund.requested', 'runs.nightly', 'größe', 'com.shop:v1/x'])('can be %j', (type) =>
    expect(checkEventType(type)).toBeUndefined(),
  );
});

describe('checking a trigger', () => {
  it.each([
    ['entities.create.completed', 'entity.create.completed'],
    ['entity.created', 'entity.create.completed'],
    ['Entity.update.complete', 'entity.update.completed'],
    ['entiy.delete.*', 'entity.delete.*'],
    ['entities.*', 'entity.*'],
  ])('warns that %s may mean %s', (eventPattern, meant) => {
    expect(checkEventTrigger({ eventPattern })).toMatchObject([
      { severity: 'warning', path: 'eventPattern', hint: `Did you mean "${meant}"?` },
    ]);
  });

  it.each(['*', 'entity.*', 'entity.*.denied', 'run.finish.completed', 'runs.nightly', 'a.create'])(
    'accepts %s',
    (eventPattern) => expect(checkEventTrigger({ eventPattern })).toEqual([]),
  );

  it('names each bad filter', () => {
    const filters = { a: [1], b: { $in: [] }, c: { $gte: true }, d: { e: 1 }, f: { $regex: 'x' } };
    expect(checkEventTrigger({ eventPattern: 'a', filters }).map(({ path }) => path)).toEqual([
      'filters.a',
      'filters.b.$in',
      'filters.c.$gte',
      'filters.d.e',
      'filters.f.$regex',
    ]);
    expect(checkEventTrigger({ eventPattern: 'a', filters: { a: '{{ b }}' } })).toMatchObject([
      { severity: 'error', path: 'filters.a' },
    ]);
  });
});

describe('explaining a mismatch', () => {
  const event = { type: 'entity.create.completed', data: { profileSlug: 'person', n: '5' }, time };

  it.each([
    [{ profileSlug: 'People' }, undefined],
    [{ profileSlug: 'Deals' }, 'The filter wants profileSlug = "Deals", but it is "person".'],
    [{ n: 5 }, 'The filter wants n = 5, but it is "5".'],
    [{ 'a.b': { $gt: 1 } }, 'The filter wants a.b > 1, but it is missing.'],
    [{ n: { $gte: 5, $ne: 5 } }, undefined],
  ])('for %j', (filters, reason) => {
    expect(explainMismatch({ eventPattern: 'entity.*', filters }, event)).toBe(reason);
  });

  it('says when a wildcard was held back', () => {
    const denied = { ...event, type: 'entity.create.denied' };
    expect(explainMismatch({ eventPattern: 'entity.*' }, denied)).toMatch(/not match ".denied"/);
  });
});

describe('the index', () => {
  it('agrees with a scan, also after removals', () => {
    const value = fc.constantFrom(1, '1', 'deal', 'Deals', true, null, 2n ** 53n + 1n, 2 ** 53);
    const filter = fc.oneof(
      value,
      fc.record({ $in: fc.array(value, { minLength: 1, maxLength: 3 }) }),
      fc.record({ $ne: value, $gte: fc.constant(1), $eq: value }, { requiredKeys: [] }),
    );
    const keys = fc.constantFrom('profileSlug', 'a', 'b.c', '__proto__');
    const filters = fc.dictionary(keys, filter, { maxKeys: 2 });
    const field = fc.oneof(value, fc.array(value, { maxLength: 2 }), fc.record({ c: value }));
    const data = fc.dictionary(fc.constantFrom('profileSlug', 'a', 'b', '__proto__'), field);
    const triggers = fc.array(fc.record({ eventPattern: patterns, filters }), { size: 'medium' });
    const events = fc.array(fc.record({ type: types, data, time: fc.constant(time) }));
    let matches = 0;
    const agree = fc.property(triggers, events, (all, happened) => {
      const index = new TriggerIndex<number>();
      all.forEach((trigger, id) => index.add(trigger, id));
      all.forEach((_, id) => id % 3 === 0 && index.remove(id));
      for (const event of happened) {
        const scanned = [...all.keys()].filter((id) => id % 3 && !explainMismatch(all[id], event));
        matches += scanned.length;
        expect(index.match(event)).toEqual(scanned);
      }
    });
    fc.assert(agree, seeded);
    expect(matches).toBeGreaterThan(1000);
  });

  it('reads an event as often with 10,000 triggers as with one', () => {
    const reads = (count: number) => {
      const index = new TriggerIndex<number>();
      for (let id = 0; id < count; id += 1) {
        const filters = { profileSlug: 'deals', row: id % 100, seat: { $in: [id, `s${id}`] } };
        index.add({ eventPattern: 'entity.*', filters }, id);
      }
      let total = 0;
      const data = new Proxy(
        { profileSlug: 'deal', row: 0, seat: 's0' },
        { get: (target, key) => (total++, Reflect.get(target, key)) },
      );
      expect(index.match({ type: 'entity.create.completed', data, time })).toEqual([0]);
      return total;
    };
    expect(reads(10_000)).toBe(reads(1));
  });

  it('gives a value once when two of its triggers match', () => {
    const index = new TriggerIndex<string>();
    index.add({ eventPattern: 'a.*' }, 'x');
    index.add({ eventPattern: 'a.b' }, 'x');
    expect(index.match({ type: 'a.b', data: {}, time })).toEqual(['x']);
    index.remove('x');
    expect(index.match({ type: 'a.b', data: {}, time })).toEqual([]);
  });
});
