// Two replicas of governance, asked over the bus as the other services ask them.
import { createHash, randomUUID } from 'node:crypto';
import { Bus, connectNats, Wire } from '@playbus/bus';
import {
  authenticate,
  authorize,
  changeRole,
  createUser,
  type Intent,
  listActions,
  listWorkspaces,
  type Principal,
  type Role,
} from '@playbus/contracts';
import { connectDatabase, Payloads } from '@playbus/event-store';
import { start } from '@playbus/governance';
import { readSettings } from '@playbus/service';
import { eventually, startServers } from './harness';

const ADMIN_KEY = 'k'.repeat(32);
const undo: (() => Promise<unknown>)[] = [];
let bus: Bus;
let operator: Principal;

beforeAll(async () => {
  const servers = await startServers();
  undo.push(servers.stop);
  const settings = readSettings({
    PLAYBUS_DATABASE_URL: servers.databaseUrl,
    PLAYBUS_NATS_URL: servers.natsUrl,
    PLAYBUS_ADMIN_KEY: ADMIN_KEY,
    PLAYBUS_SECRET_KEY: '0'.repeat(64),
    PLAYBUS_LOG_LEVEL: 'error',
  });
  const replicas = await Promise.all([start(settings, {}), start(settings, {})]);
  const nats = await connectNats(servers.natsUrl, 'test');
  const database = await connectDatabase(servers.databaseUrl, 'log', []);
  undo.push(
    ...replicas.map(({ stop }) => stop),
    () => nats.close(),
    () => database.destroy(),
  );
  bus = new Bus(nats, new Wire(nats, new Payloads(database)));
  const keyHash = createHash('sha256').update(ADMIN_KEY).digest('hex');
  operator = await eventually(() => bus.expect(authenticate, { keyHash }));
});

afterAll(async () => {
  for (const step of undo.reverse()) await step();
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

  await bus.expect(changeRole, byOperator({ user, role: 'member' as const }));
  for (let asked = 0; asked < 10; asked++) {
    expect(await decisions(earlier, configuring(user))).toEqual(['allow', 'missing_role']);
  }
  expect((await bus.expect(listActions, { ...operator, runId, limit: 10 })).total).toBe(1);
});
