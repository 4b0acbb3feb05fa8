import { createHash, randomUUID } from 'node:crypto';
import { SCOPES } from '@playbus/contracts';
import pg from 'pg';
import { type Answer, type Api, eventually, type Playbus, startPlaybus } from './harness';
import { ended } from './harness/flows';

let playbus: Playbus;
/** The operator, in a workspace of this test's own. */
let operator: Api;
let workspace: { id: string; name: string };

beforeAll(async () => {
  playbus = await startPlaybus({ separate: true });
});
afterAll(() => playbus?.stop());
beforeEach(async () => {
  workspace = (await playbus.api.post('/workspaces', { name: `Shop ${randomUUID()}` })).body;
  operator = playbus.api.withHeaders({ 'x-workspace-id': workspace.id });
});

const refusal = ({ status, body }: Answer) => [status, body.code];

async function join(handle: string, role: string, key: object = {}) {
  const user = (await operator.post('/users', { handle, email: `${handle}@example.com`, role }))
    .body;
  const made = await operator.post('/keys', {
    kind: 'person',
    scopes: SCOPES,
    userId: handle,
    ...key,
  });
  expect(made.status).toBe(200);
  return { user, key: made.body, api: playbus.api.withKey(made.body.key) };
}

function noteTaker(name: string) {
  const data = { outputType: 'entity_create', config: { profileSlug: 'note', title: 'Seen' } };
  return {
    name,
    status: 'active',
    triggerType: 'event',
    triggerConfig: { eventPattern: 'door.opened' },
    flowDefinition: { nodes: [{ id: 'note', type: 'output', data }], edges: [] },
  };
}

async function actionsOfNextRun(api: Api) {
  return eventually(async () => {
    const [run] = (await api.get('/runs?status=completed')).body.runs;
    return (await api.get(`/actions?runId=${run.id}`)).body.actions;
  });
}

describe('workspaces', () => {
  it('puts the operator in "default", and in any other by id or name', async () => {
    expect((await playbus.api.get('/me')).body).toMatchObject({
      operator: true,
      kind: 'person',
      scopes: SCOPES,
      workspace: { name: 'default' },
      user: { handle: 'operator', role: 'admin' },
    });
    const byName = await playbus.api.get(`/me?workspaceId=${workspace.name.toUpperCase()}`);
    expect(byName.body).toMatchObject({ workspace, user: { workspaceId: workspace.id } });
    expect(refusal(await playbus.api.get('/me?workspaceId=nowhere'))).toEqual([
      404,
      'workspace_not_found',
    ]);
  });

  it('tells any other key nothing about other workspaces', async () => {
    const { api } = await join('ana', 'admin');
    const answers = await Promise.all(
      ['default', 'nowhere', randomUUID()].map((name) => api.get(`/me?workspaceId=${name}`)),
    );
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403]);
    expect(new Set(answers.map(({ text }) => text)).size).toBe(1);
    expect((await api.get('/workspaces')).body.workspaces).toEqual([workspace]);
    expect((await api.get(`/me?workspaceId=${workspace.name}`)).status).toBe(200);
  });

  it('gives a name to one of many who ask at once', async () => {
    const names = ['Depot', 'depot', 'DEPOT', 'Depot', 'dePot'];
    const answers = await Promise.all(
      names.map((name) => playbus.api.post('/workspaces', { name })),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409]);
  });

  it('keeps workspaces and keys, and one "default", through a restart', async () => {
    const { api } = await join('ana', 'member');
    const before = (await playbus.api.get('/workspaces?limit=500')).body;
    await playbus.restart();
    expect((await playbus.api.get('/workspaces?limit=500')).body).toEqual(before);
    expect((await api.get('/me')).body.user.handle).toBe('ana');
  });
});

describe('users', () => {
  it('refuses a handle or an address that is taken, in any letter case', async () => {
    await join('ana', 'member');
    const add = async (handle: string, email: string) =>
      refusal(await operator.post('/users', { handle, email, role: 'member' }));
    expect(await add('ANA', 'new@example.com')).toEqual([409, 'handle_taken']);
    expect(await add('Operator', 'new@example.com')).toEqual([409, 'handle_taken']);
    expect(await add('new', 'Ana@Example.com')).toEqual([409, 'email_taken']);
    expect((await operator.get('/users')).body.total).toBe(2);
  });

  it('finds a handle with accents in any letter case, composed or not', async () => {
    const user = { handle: 'émile', email: 'em@example.com', role: 'member' };
    await operator.post('/users', user);
    for (const handle of ['ÉMILE', 'e\u0301mile']) {
      const answer = await operator.post('/users', { ...user, handle, email: 'new@example.com' });
      expect(refusal(answer)).toEqual([409, 'handle_taken']);
    }
  });

  it('applies a change of role to the very next request', async () => {
    const { api } = await join('ana', 'developer');
    for (const [role, status] of [
      ['member', 403],
      ['developer', 200],
      ['member', 403],
    ]) {
      expect((await operator.patch('/users/ana@example.com', { role })).body.role).toBe(role);
      expect((await api.post('/automations/create', noteTaker(randomUUID()))).status).toBe(status);
    }
  });

  it('stops the keys and the runs of a disabled user, until they are enabled', async () => {
    const { api } = await join('ana', 'developer');
    const { id } = (await api.post('/automations/create', noteTaker('Notes'))).body;
    const run = async () =>
      ended(operator, (await operator.post(`/automations/${id}/trigger`)).body.runId);
    const user = async (command: string) =>
      (await playbus.cli(['user', command, 'ANA', '-w', workspace.id])).stdout;
    expect(await user('disable')).toBe('"ana" is disabled.\n');
    await eventually(async () =>
      expect(refusal(await api.get('/me'))).toEqual([401, 'user_disabled']),
    );
    expect(await run()).toMatchObject({
      status: 'blocked_by_policy',
      error: expect.stringContaining('"ana", who is disabled'),
    });
    const key = { kind: 'person', scopes: SCOPES, userId: 'ana' };
    expect(refusal(await operator.post('/keys', key))).toEqual([409, 'user_disabled']);
    expect(await user('enable')).toBe('"ana" is enabled.\n');
    expect((await api.get('/me')).body.user.disabled).toBe(false);
    expect((await run()).status).toBe('completed');
  });

  it('keeps the operator an admin', async () => {
    const answer = await operator.patch('/users/operator', { role: 'member' });
    expect(refusal(answer)).toEqual([409, 'operator_is_admin']);
  });
});

describe('keys', () => {
  it("belongs to its maker's user, and gets no scope that its maker lacks", async () => {
    const { api, user } = await join('ana', 'admin', { scopes: ['admin', 'events.publish'] });
    const made = await api.post('/keys', { kind: 'service', scopes: ['events.publish'] });
    expect(made.body).toMatchObject({ userId: user.id, workspaceId: workspace.id });
    const wider = await api.post('/keys', { kind: 'service', scopes: ['hub-protocol.read'] });
    expect(refusal(wider)).toEqual([403, 'scope_not_held']);
  });

  it('of a service lets nobody in as a person', async () => {
    const { api } = await join('ana', 'admin', { kind: 'service' });
    for (const answer of [
      await api.post('/keys', { kind: 'person', scopes: ['admin'] }),
      await api.post('/users/ana/sign-in-link'),
      await api.patch('/users/ana', { disabled: false }),
    ])
      expect(refusal(answer)).toEqual([403, 'person_required']);
  });

  it("does not pass on the operator's reach", async () => {
    const { key } = (await playbus.api.post('/keys', { kind: 'person', scopes: SCOPES })).body;
    const api = playbus.api.withKey(key);
    expect(refusal(await api.post('/workspaces', { name: 'Mine' }))).toEqual([
      403,
      'operator_only',
    ]);
    expect((await api.get(`/me?workspaceId=${workspace.id}`)).status).toBe(403);
  });

  it("cannot be made for another workspace's user", async () => {
    const { user } = await join('ana', 'admin');
    const answer = await playbus.api.post('/keys', {
      kind: 'person',
      scopes: SCOPES,
      userId: user.id,
    });
    expect(refusal(answer)).toEqual([404, 'user_not_found']);
  });

  it('stops working with the answer to its revocation', async () => {
    const { api, key } = await join('ana', 'member');
    expect((await api.get('/me')).status).toBe(200);
    const revoked = (await operator.delete(`/keys/${key.id}`)).body;
    expect(refusal(await api.get('/me'))).toEqual([401, 'revoked_key']);
    expect((await operator.delete(`/keys/${key.id}`)).body).toEqual(revoked);
    expect((await operator.get('/keys')).body.keys).toEqual([revoked]);
  });

  it('is made once under an Idempotency-Key, and never shown with a dead secret', async () => {
    const repeating = operator.withHeaders({ 'idempotency-key': 'first key' });
    const make = () => repeating.post('/keys', { kind: 'service', scopes: ['events.publish'] });
    const answers = await Promise.all(Array.from({ length: 8 }, make));
    expect(new Set(answers.map(({ text }) => text)).size).toBe(1);
    const { id, key } = answers[0].body;
    expect((await playbus.api.withKey(key).get('/me')).body.keyId).toBe(id);
    expect((await operator.get('/keys')).body.total).toBe(1);
    await operator.delete(`/keys/${id}`);
    expect(refusal(await make())).toEqual([409, 'key_not_repeatable']);
  });

  it('leaves neither secret nor hash in the log, and no event to list', async () => {
    const { key } = await join('ana', 'member');
    const database = new pg.Client(playbus.servers?.databaseUrl);
    await database.connect();
    const { rows } = await database
      .query('SELECT events::text FROM log.events')
      .finally(() => database.end());
    const shown = await Promise.all(['/actions', '/keys'].map((path) => operator.get(path)));
    const everything = JSON.stringify(rows) + shown.map(({ text }) => text).join() + playbus.logs();
    expect(everything).toContain(key.id);
    for (const secret of [key.key, playbus.adminKey]) {
      expect(everything).not.toContain(secret);
      expect(everything).not.toContain(createHash('sha256').update(secret).digest('hex'));
    }
    expect((await operator.get('/events')).body.total).toBe(0);
  });
});

it.each([
  ['/workspaces', { name: randomUUID() }, 'name'],
  ['/workspaces', { name: 'two\nlines' }, 'name'],
  ['/users', { handle: 'a@b', email: 'a@example.com', role: 'member' }, 'handle'],
  ['/users', { handle: 'a', email: 'nobody', role: 'member' }, 'email'],
  ['/users', { handle: 'a', email: 'a@example.com', role: 'owner' }, 'role'],
  [
    '/users',
    { handle: 'a', email: 'a@example.com', role: 'member', timezone: 'Moon/Base' },
    'timezone',
  ],
  ['/keys', { kind: 'robot', scopes: ['admin'] }, 'kind'],
  ['/keys', { kind: 'person', scopes: [] }, 'scopes'],
  ['/keys', { kind: 'person', scopes: ['everything'] }, 'scopes'],
  ['/keys', { kind: 'person', scopes: ['admin'], userId: '' }, 'userId'],
])('names the bad field in a POST to %s (%#)', async (path, body, field) => {
  const answer = await operator.post(path, body);
  expect(answer.status).toBe(400);
  expect(answer.body.problems).toMatchObject([{ path: field }]);
});

describe('agents', () => {
  it('may write records, only propose to delete them, and never touch access', async () => {
    const { api } = await join('ana', 'admin', { kind: 'agent' });
    const note = await api.post('/entities', { profileSlug: 'note', title: 'Mine' });
    expect(note.status).toBe(200);
    expect((await api.delete(`/entities/${note.body.id}`)).status).toBe(202);
    const key = await api.post('/keys', { kind: 'person', scopes: SCOPES });
    expect(refusal(key)).toEqual([403, 'agent_not_allowed']);
    expect((await api.get(`/entities/${note.body.id}`)).status).toBe(200);
    expect((await operator.get('/actions?outcome=denied')).body.total).toBe(1);
  });

  it("stay behind the actions of an admin's automation that they set off", async () => {
    const { api, key } = await join('ana', 'member', { kind: 'agent' });
    const { ownerId } = (await operator.post('/automations/create', noteTaker('Doors'))).body;
    await api.post('/events', { type: 'door.opened' });
    expect(await actionsOfNextRun(operator)).toMatchObject([
      {
        verb: 'entity.create',
        outcome: 'auto_executed',
        actor: { userId: ownerId, agentId: key.id },
      },
    ]);
  });
});

describe('the action log', () => {
  it('shows a member their own actions and those of the runs that they start', async () => {
    const { api, user } = await join('ben', 'member');
    await operator.post('/automations/create', noteTaker('Doors'));
    await api.post('/automations/Doors/trigger');
    expect(await actionsOfNextRun(api)).toMatchObject([{ actor: { startedBy: user.id } }]);
    const { actions } = (await api.get('/actions')).body;
    expect(actions.map(({ verb }) => verb).sort()).toEqual(['automation.trigger', 'entity.create']);
    expect((await operator.get('/actions')).body.total).toBe(5);
  });

  it('logs a repeated action once, with its arguments whole', async () => {
    const repeating = operator.withHeaders({ 'idempotency-key': 'once' });
    const entity = { profileSlug: 'parcel', title: 'P', properties: { code: 9007199254740993n } };
    await Promise.all([1, 2, 3].map(() => repeating.post('/entities', entity)));
    expect((await operator.get('/actions')).body.actions).toMatchObject([{ args: entity }]);
  });

  it('searches a long log in stretches and says so, and filters it exactly', async () => {
    const { api } = await join('ben', 'member');
    const titles = ['Écluse 1', 'Écluse 2', 'Écluse 3'];
    for (const title of titles) await api.post('/entities', { profileSlug: 'note', title });
    const pages = async (reader: Api, query: string) => {
      const seen = [];
      for (let after = ''; ;) {
        const { body } = await reader.get(`/actions?limit=2&${encodeURI(query)}${after}`);
        seen.push([body.actions.length, body.total, 'searchedBackTo' in body]);
        if (!body.nextCursor) return seen;
        after = `&cursor=${body.nextCursor}`;
      }
    };
    const whole = [2, 1].map((length) => [length, 3, false]);
    expect(await pages(operator, 'q=éCLUSE')).toEqual(whole);

    const database = new pg.Client(playbus.servers?.databaseUrl);
    await database.connect();
    await database
      .query(
        `INSERT INTO governance.actions (workspace_id, created_at, id, personal, verb, outcome)
         SELECT $1, '2999-01-01', gen_random_uuid(), false, 'http.request', 'auto_executed'
         FROM generate_series(1, 5001)`,
        [workspace.id],
      )
      .finally(() => database.end());
    expect(await pages(operator, 'q=éCLUSE')).toEqual([
      [0, 0, true],
      [2, 3, true],
      [1, 1, true],
    ]);
    const { text } = await operator.get('/actions/export?q=cluse');
    expect(text.trim().split('\n')).toHaveLength(3);
    expect(await pages(operator, 'verb=entity.create')).toEqual(whole);
    expect(await pages(api, '')).toEqual(whole);
    expect(await pages(api, 'q=cluse')).toEqual(whole);
  });

  it('pages through actions of the same instant', async () => {
    const titles = Array.from({ length: 25 }, (_, index) => `Note ${index}`);
    await Promise.all(
      titles.map((title) => operator.post('/entities', { profileSlug: 'note', title })),
    );
    const seen: string[] = [];
    for (let after = ''; ;) {
      const { actions, nextCursor } = (await operator.get(`/actions?limit=4${after}`)).body;
      seen.push(...actions.map(({ args }) => args.title));
      if (!nextCursor) break;
      after = `&cursor=${nextCursor}`;
    }
    expect(seen.sort()).toEqual(titles.sort());
  });
});
