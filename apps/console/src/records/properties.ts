import { type Entity, type Json, stringifyJson } from '@playbus/contracts';
import { type Pair, readPair } from '../tasks/pairs';

/** The properties that these records have, each with an example; the commonest first, then by name. */
export function propertiesOf(records: Pick<Entity, 'properties'>[]): Map<string, Json> {
  const seen = new Map<string, { count: number; example: Json }>();
  for (const [name, value] of records.flatMap(({ properties }) => Object.entries(properties))) {
    const { count = 0, example } = seen.get(name) ?? {};
    seen.set(name, { count: count + 1, example: example ?? value });
  }
  const ranked = [...seen].sort(
    ([name, { count }], [otherName, other]) => other.count - count || name.localeCompare(otherName),
  );
  return new Map(ranked.map(([name, { example }]) => [name, example]));
}

/** Numbers get no separators, since many are years, codes or ids. */
export function valueWords(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'string') return value;
  const isNames = Array.isArray(value) && value.every((one) => typeof one === 'string');
  return isNames ? value.join(', ') : stringifyJson(value);
}

export const TESTS = [
  { value: '=', label: 'is' },
  { value: '!=', label: 'is not' },
  { value: 'LIKE', label: 'has the text' },
  { value: '>', label: 'is above, or after' },
  { value: '<', label: 'is below, or before' },
  { value: 'contains', label: 'is a list with' },
];

/** Adds one test to a filter. The value has the type of the property's `example`. */
export function withTest(
  filter: string,
  { name, test, text }: { name: string; test: string; text: string },
  example: Json | undefined,
): string {
  const quoted = (words: string): string => `'${words.replace(/[\\']/g, '\\$&')}'`;
  const as = (type: Pair['type'], typed: string): string =>
    stringifyJson(readPair({ name, type, text: typed }));
  let value = quoted(text);
  if (test === 'LIKE') value = quoted(`%${text.replace(/[\\%_]/g, '\\$&')}%`);
  else if (typeof example === 'number' || typeof example === 'bigint') value = as('number', text);
  else if (typeof example === 'boolean')
    value = as('boolean', text.toLowerCase().replace(/^yes$/, 'true').replace(/^no$/, 'false'));
  const earlier = /\bor\b|\|\|/i.test(filter) ? `(${filter})` : filter;
  return [earlier, `${name} ${test} ${value}`].filter(Boolean).join(' AND ');
}
