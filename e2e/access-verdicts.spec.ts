// Two replicas of governance, asked over the bus as the other services ask them.
import { randomUUID } from 'node:crypto';
import type { Bus } from '@playbus/bus';
import {
  authorize,
  changeUser,
  createUser,
  type Intent,
  listActions,
  listWorkspaces,
  type Principal,
  type Role,
} from '@playbus/contracts';
import { startReplicas } from './harness/governance-replicas';

const stops: (() => Promise<unknown>)[] = [];
let bus: Bus;
let operator: Principal;

beforeAll(async () => {
  ({ bus, operator } = await startReplicas(stops));
});

afterAll(async () => {
  for (const stop of stops.reverse()) await stop();
});

const byOperator = <Args>(args: Args) => ({ ...operator, key: randomUUID(), args });

async function addUser(role: Role): Promise<string> {
  const handle = `u${randomUUID()}`;
  return (
    await bus.expect(createUser, byOperator({ handle, email: `${handle}@example.com`, role }))
  ).id;
}

function configuring(userId: string, startedBy?: string, runId = randomUUID()): Intent {
  return {
    workspaceId: operator.workspaceId,
    actor: { kind: 'run', userId, startedBy },
    cause: { runId, rootId: runId, depth: 1 },
    key: randomUUID(),
    verb: 'definition.update',
    owner: 'definitions',
    risk: 'configure',
    args: {},
  };
}

const decisions = async (...intents: Intent[]) =>
  (await bus.expect(authorize, intents)).map((verdict) =>
    'code' in verdict ? verdict.code : 'allow',
  );

it('makes one default workspace when replicas start together', async () => {
  const page = await bus.expect(listWorkspaces, { ...operator, all: true, limit: 10 });
  expect(page.items).toMatchObject([{ name: 'default' }]);
});

it('answers a batch in order, each by its own users', async () => {
  const [developer, member] = [await addUser('developer'), await addUser('member')];
  expect(
    await decisions(
      configuring(developer),
      configuring(developer, member),
      configuring(randomUUID()),
      { ...configuring(developer), workspaceId: randomUUID() },
      configuring(developer, operator.actor.userId),
    ),
  ).toEqual(['allow', 'missing_role', 'unknown_user', 'unknown_user', 'allow']);
});

it('gives a repeat its stored verdict, and a new action the current rights', async () => {
  const user = await addUser('developer');
  const runId = randomUUID();
  const earlier = configuring(user, undefined, runId);
  const repeats = await Promise.all(Array.from({ length: 10 }, () => decisions(earlier, earlier)));
  expect(new Set(repeats.flat())).toEqual(new Set(['allow']));

  await bus.expect(changeUser, byOperator({ user, role: 'member' as const }));
  for (let asked = 0; asked < 10; asked++) {
    expect(await decisions(earlier, configuring(user))).toEqual(['allow', 'missing_role']);
  }
  expect((await bus.expect(listActions, { ...operator, runId, limit: 10 })).total).toBe(1);
});
