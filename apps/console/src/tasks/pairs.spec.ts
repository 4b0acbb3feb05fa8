import { type JsonObject, parseJson } from '@playbus/contracts';
import { changesBetween, fromPairs, offeredPair, type Pair, toPairs } from './pairs';

it('gives back every kind of value as it was', () => {
  const properties = parseJson(
    '{"zip":"00120","empty":"","big":9007199254740993,"half":0.5,"on":false,"none":null,"list":[1,"a"],"__proto__":{"a":1},"":"x"}',
  ) as JsonObject;
  const after = fromPairs(toPairs(properties));
  expect(changesBetween(properties, after)).toEqual({ changed: {}, removed: [] });
  expect(after.big).toBe(9007199254740993n);
});

it('leaves out an offered row that stays empty', () => {
  const rows = [offeredPair('berth', 4), { ...offeredPair('crew', 2), text: ' 7 ' }];
  expect(fromPairs(rows)).toEqual({ crew: 7 });
});

it.each<[Pair[], string]>([
  [[{ name: 'berth', type: 'number', text: '"4"' }], 'berth must be a number'],
  [[{ name: 'berth', type: 'number', text: '1,5' }], 'berth must be a number'],
  [[{ name: 'tags', type: 'json', text: '[a]' }], 'tags must be JSON'],
  [[{ name: '', type: 'text', text: 'oak', isOffered: true }], '"oak" needs a name'],
  [[...toPairs({ hull: 'oak' }), ...toPairs({ hull: 'ash' })], 'hull is there twice'],
])('names the fault in %j', (rows, message) => {
  expect(() => fromPairs(rows)).toThrow(message);
});

it('tells what was edited from what was not', () => {
  expect(changesBetween({ a: 1, b: 2, c: 3 }, { a: 1, b: '2', d: null })).toEqual({
    changed: { b: '2', d: null },
    removed: ['c'],
  });
});
