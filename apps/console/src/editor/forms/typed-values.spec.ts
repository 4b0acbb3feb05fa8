import { stepCatalog } from '@playbus/steps';
import { controlFor, readTyped } from './typed-values';

const schemaOf = (type: string, field: string) =>
  (stepCatalog().find((entry) => entry.type === type)!.input.properties as any)[field];

it.each([
  ['fetch', 'method', undefined, 'choice'],
  ['fetch', 'method', '{{ verb }}', 'text'],
  ['ask', 'always', true, 'choice'],
  ['set', 'variables', null, 'pairs'],
  ['switch', 'cases', undefined, 'list'],
  ['switch', 'cases', [{ value: 1 }], 'yaml'],
  ['say', 'message', 'Hello', 'text'],
])('gives %s.%s holding %j the control %s', (type, field, value, control) => {
  expect(controlFor(schemaOf(type, field), value as any)).toBe(control);
});

it.each([
  ['12', 12],
  ['007', '007'],
  ['1.50', '1.50'],
  ['12345678901234567890', 12345678901234567890n],
  ['[a, 1]', ['a', 1]],
  ['{{ total }}', '{{ total }}'],
  ['{ sum: {{ total }} }', '{ sum: {{ total }} }'],
  ['', undefined],
])('reads %s where any value will do', (text, value) => {
  expect(readTyped(text, {})).toEqual(value);
});
