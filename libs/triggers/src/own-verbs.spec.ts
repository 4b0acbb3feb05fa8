import * as contracts from '@playbus/contracts';
import { checkEventType } from './event-type';
import { matchesPattern, patternRegex } from './pattern';

// Reads and changes of access are never proposed, and emit no event that users see.
const verbs = Object.values<any>(contracts)
  .filter((value) => value?.risk && !['read', 'access'].includes(value.risk))
  .map(({ name }) => name as string);

function wildcardMatches(type: string) {
  const matches = matchesPattern('*', type);
  expect(new RegExp(patternRegex('*')).test(type)).toBe(matches);
  return matches;
}

it.each(verbs)('reserves the phases of %s', (verb) => {
  for (const phase of ['requested', 'denied', 'validated', 'completed']) {
    expect(checkEventType(`${verb}.${phase}`.toUpperCase())).toMatch(/Playbus's own/);
    expect(wildcardMatches(`${verb}.${phase}`)).toBe(phase === 'completed');
  }
});

it.each([
  'email.received',
  'email.send',
  'email.sender.denied',
  'email_send.x.requested',
  'sms.requested',
])('leaves %s to other services', (type) => {
  expect(checkEventType(type)).toBeUndefined();
  expect(wildcardMatches(type)).toBe(true);
});
