import { propertiesOf, withTest } from './properties';

it('ranks properties by how many records have them', () => {
  const found = propertiesOf([
    { properties: { sail: null, berth: 1 } },
    { properties: { sail: 'gaff', anchor: true } },
  ]);
  expect([...found]).toEqual([
    ['sail', 'gaff'],
    ['anchor', true],
    ['berth', 1],
  ]);
});

it.each([
  ['', '=', "o'ak", 'ash', "hull = 'o\\'ak'"],
  ['', '=', '007', 'ash', "hull = '007'"],
  ['a = 1', '>', '3', 2, 'a = 1 AND hull > 3'],
  ['a = 1 or b = 2', '=', 'Yes', false, '(a = 1 or b = 2) AND hull = true'],
  ['', 'LIKE', '5%', 'ash', "hull LIKE '%5\\\\%%'"],
])('adds to "%s" the test %s %s', (filter, test, text, example, expected) => {
  expect(withTest(filter, { name: 'hull', test, text }, example)).toBe(expected);
});
