import type { Principal, Role } from '@playbus/contracts';
import { topicsFor } from './topics';

const reader = (role: Role, userId: string) =>
  ({ role, actor: { kind: 'person', userId } }) as Principal;
const changes = [
  { topic: 'entities' },
  { topic: 'runs', privateTo: 'ana' },
  { topic: 'secrets' },
  { topic: 'keys' },
];

it.each<[Role, string, string[]]>([
  ['member', 'ben', ['entities']],
  ['member', 'ana', ['entities', 'runs']],
  ['developer', 'ben', ['entities', 'secrets']],
  ['admin', 'ben', ['entities', 'runs', 'secrets', 'keys']],
])('tells the %s %s only of what they may see', (role, userId, topics) => {
  expect(topicsFor(reader(role, userId), changes)).toEqual(topics);
});
