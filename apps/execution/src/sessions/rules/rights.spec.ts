import { checkCloser, checkGrader } from './rights';

const stages = [{}, { gate: { kind: 'human' as const, approvers: ['Vet', 'cook@example.com'] } }];

it.each([
  ['owner', 'member', true, true],
  ['other', 'member', false, false],
  ['other', 'developer', true, false],
  ['other', 'admin', true, true],
  ['vet', 'member', false, true],
  ['cook', 'member', false, true],
] as const)('%s, a %s, may close: %s, and grade: %s', (handle, role, closes, grades) => {
  const user = { id: `id of ${handle}`, handle, email: `${handle}@example.com`, role };
  expect(!checkCloser('id of owner', user)).toBe(closes);
  expect(!checkGrader('id of owner', stages, user)).toBe(grades);
});
