// Who may call each route, written out apart from the gateway's own declarations.
import { randomUUID } from 'node:crypto';
import { type Role, ROLES, type Scope, SCOPES, stringifyJson } from '@playbus/contracts';
import {
  type Api,
  eventually,
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';
import { plantDeadLetter } from './harness/dead-letter';

let servers: TestServers;
let receiver: MockServer;
let playbus: Playbus;
let operator: Api;
let workspaceId: string;
/** An admin with every scope, in another workspace. */
let stranger: Api;

const READ: Scope[] = ['hub-protocol.read'];
const WRITE: Scope[] = ['hub-protocol.write'];
const ADMIN: Scope[] = ['admin'];

interface Rule {
  /** Any one of them opens the route. */
  scopes: readonly Scope[];
  role: Role | 'operator';
  /** Makes what the path's ids name, in their order. */
  make?: () => Promise<string | string[]>;
  body?: object;
  /** Its body is a file, which names no workspace. */
  takesFile?: true;
  /** What it does, once it is let in, needs these too. */
  further?: readonly Scope[];
  /** For a route that would otherwise never end its answer. */
  query?: string;
}

async function created(path: string, body: object, api = operator) {
  const answer = await api.post(path, body);
  if (answer.status >= 300) throw new Error(`POST ${path}: ${answer.text}`);
  return answer.body;
}

const idOf = async (path: string, body: object): Promise<string> => (await created(path, body)).id;
const notify = {
  outputType: 'notification',
  config: { title: 'Hello', body: 'There', userId: 'member' },
};
const FLOW = {
  flowDefinition: { nodes: [{ id: 'tell', type: 'output', data: notify }], edges: [] },
};

const DOCUMENTS = {
  automations: () => ({ triggerType: 'manual', status: 'active', ...FLOW }),
  playbooks: () => ({ goalTemplate: 'Count the stock' }),
  templates: () => ({ body: 'Hello' }),
  constants: () => ({ values: { [`c${randomUUID().slice(0, 8)}`]: 1 } }),
  capabilities: () => ({
    verbs: [
      {
        name: `v${randomUUID().slice(0, 8)}`,
        description: 'Rings',
        method: 'GET',
        pathTemplate: '/ring',
      },
    ],
    baseUrl: receiver.url,
  }),
  agents: () => ({ type: 'analyst' }),
  guidelines: () => ({ text: 'Be brief.' }),
};
type Plural = keyof typeof DOCUMENTS;
const createPath = (plural: Plural) =>
  plural === 'automations' ? '/automations/create' : `/${plural}`;
const definition = (plural: Plural) => () =>
  idOf(createPath(plural), { name: randomUUID(), ...DOCUMENTS[plural]() });

const entity = () => idOf('/entities', { profileSlug: 'note', title: 'Note' });
const facet = async () => idOf(`/entities/${await entity()}/facets`, { profileSlug: 'pinned' });
const relation = async () =>
  idOf('/relations', {
    sourceEntityId: await entity(),
    targetEntityId: await entity(),
    type: 'cites',
  });
// A member may stop or retry only a run that they started.
const launch = async () =>
  created(`/playbooks/${await definition('playbooks')()}/run`, {}, await caller('member', WRITE));
const run = async () => (await launch()).run.id;
const session = async () => (await launch()).session.id;
const event = async () => (await created('/events', { type: 'door.opened' })).events[0].id;
const key = () => idOf('/keys', { kind: 'service', scopes: READ });
const deadLetter = () => plantDeadLetter(operator, servers.databaseUrl);
const user = (handle: string = `u${randomUUID()}`, role: Role = 'member') =>
  idOf('/users', { handle, email: `${handle}@example.com`, role });

async function notification(): Promise<string> {
  await created(`/automations/${await definition('automations')()}/trigger`, {});
  const member = await caller('member', READ);
  return eventually(async () => (await member.get('/notifications')).body.notifications[0].id);
}

const secret = async () =>
  (await created('/secrets', { name: 'token', value: randomUUID(), hosts: [receiver.host] })).name;
const proposal = async () => {
  const data = { profileSlug: 'note', title: 'Note' };
  const filing = { targetType: 'entity', proposalType: 'create', data };
  return (await created('/proposals', filing, await caller('member', WRITE))).id;
};
const rule = () => idOf('/policy/rules', { verb: 'sms.send', tier: 'auto' });
const source = () => idOf('/webhook-sources', { name: randomUUID(), scheme: 'hmac' });
const webhook = () => idOf('/webhooks', { url: receiver.url, eventTypes: ['bell.rang'] });

async function delivery(): Promise<string[]> {
  const id = await webhook();
  await created('/events', { type: 'bell.rang' });
  const deliveries = `/webhooks/${id}/deliveries`;
  return [id, await eventually(async () => (await operator.get(deliveries)).body.deliveries[0].id)];
}

async function work(): Promise<string> {
  const runId = await run();
  const waiting = async () => (await operator.get('/agent-work?limit=500')).body.work;
  return eventually(async () => (await waiting()).find((item) => item.runId === runId).id);
}

// A developer sees only the simulations that they made.
const simulation = async () => {
  const source = 'name: Ring\ntrigger: { type: event, event_name: bell.rang }\nsteps: [end: Rung]';
  return (await created('/simulations', { source }, await caller('developer', WRITE))).id;
};
const replay = () => idOf('/replays', { since: '2020-01-01', until: '2020-01-02' });

const reads = (make?: Rule['make']): Rule => ({ scopes: READ, role: 'member', make });
const writes = (make?: Rule['make'], body?: object): Rule => ({
  scopes: WRITE,
  role: 'member',
  make,
  body,
});
const saves = (make?: Rule['make']): Rule => ({ scopes: WRITE, role: 'developer', make });
const studies = (make?: Rule['make']): Rule => ({ scopes: READ, role: 'developer', make });
const audits = (make?: Rule['make']): Rule => ({ scopes: READ, role: 'admin', make });
const manages = (make?: Rule['make'], body?: object): Rule => ({
  scopes: ADMIN,
  role: 'admin',
  make,
  body,
});

function definitionRoutes(plural: Plural): Record<string, Rule> {
  const make = definition(plural);
  return {
    [`POST ${createPath(plural)}`]: saves(),
    [`GET /${plural}`]: reads(),
    [`GET /${plural}/{id}`]: reads(make),
    [`PATCH /${plural}/{id}`]: saves(make),
    [`POST /${plural}/{id}/archive`]: saves(make),
    [`GET /${plural}/{id}/compare`]: reads(make),
    [`GET /${plural}/{id}/versions`]: reads(make),
    [`GET /${plural}/{id}/versions/{version}`]: reads(make),
    [`POST /${plural}/{id}/versions/{version}/restore`]: saves(make),
  };
}

function optInRoutes(plural: Plural): Record<string, Rule> {
  const make = () =>
    idOf(createPath(plural), { name: randomUUID(), scope: 'personal', ...DOCUMENTS[plural]() });
  return {
    [`GET /${plural}/{id}/opt-in`]: reads(make),
    [`POST /${plural}/{id}/opt-in`]: writes(make),
    [`DELETE /${plural}/{id}/opt-in`]: writes(make),
  };
}

const switchesWorker: Rule = {
  ...saves(() =>
    idOf('/playbooks', {
      name: randomUUID(),
      ...DOCUMENTS.playbooks(),
      activators: [{ on: 'schedule', cron: '0 0 29 2 *' }],
    }),
  ),
  body: { key: 'schedule:0 0 29 2 *' },
};

const OPEN = ['GET /healthz', 'GET /readyz'];
/** They take no key, or only the console's cookie. sign-in.spec.ts has them. */
const SIGN_IN = [
  'GET /sign-in',
  'DELETE /sign-in',
  'POST /sign-in/link',
  'POST /sign-in/password',
  'GET /sign-in/oidc',
  'GET /sign-in/oidc/callback',
  'GET /me/password',
  'PUT /me/password',
  'GET /live',
];

const RULES: Record<string, Rule> = {
  'GET /me': { scopes: SCOPES, role: 'member' },
  'GET /workspaces': reads(),
  'POST /workspaces': { scopes: ADMIN, role: 'operator' },
  'GET /users': { scopes: [...READ, ...ADMIN], role: 'developer' },
  'POST /users': manages(),
  'PATCH /users/{id}': manages(user, { role: 'developer' }),
  'GET /keys': manages(),
  'POST /keys': manages(),
  'DELETE /keys/{id}': manages(key),
  'GET /actions': reads(),
  'GET /actions/export': reads(),
  'GET /actions/{id}': reads(proposal),
  'POST /actions/{id}/undo': writes(proposal),

  'GET /buttons': reads(),
  'POST /playbooks/{id}/workers/enable': switchesWorker,
  'POST /playbooks/{id}/workers/disable': switchesWorker,

  'POST /proposals': writes(),
  'GET /proposals': reads(),
  'GET /proposals/{id}': reads(proposal),
  'PATCH /proposals/{id}': writes(proposal, { data: {} }),
  'POST /proposals/{id}/approve': writes(proposal),
  'POST /proposals/{id}/reject': writes(proposal),
  'POST /proposals/{id}/revert': writes(proposal),
  'POST /proposals/approve': writes(),
  'POST /proposals/reject': writes(),
  'GET /policy/rules': manages(),
  'POST /policy/rules': manages(),
  'DELETE /policy/rules/{id}': manages(rule),
  'GET /policy/history': studies(),

  'POST /events': { scopes: ['events.publish', ...WRITE], role: 'member' },
  'GET /events': reads(),
  'GET /events/{id}/decisions': reads(event),
  'GET /events/stream': { ...reads(), query: 'until=2020-01-01' },
  'GET /publishers': manages(),
  'POST /publishers': manages(),
  'DELETE /publishers/{id}': manages(() => idOf('/publishers', {})),
  'DELETE /dead-letters/{id}': manages(deadLetter),
  'GET /dead-letters': audits(),
  'POST /dead-letters/{id}/retry': manages(deadLetter),

  ...definitionRoutes('automations'),
  ...definitionRoutes('playbooks'),
  ...definitionRoutes('templates'),
  ...definitionRoutes('constants'),
  'POST /automations/{id}/activate': saves(definition('automations')),
  'POST /automations/{id}/pause': saves(definition('automations')),
  'POST /playbooks/{id}/activate': saves(definition('playbooks')),
  'POST /playbooks/{id}/pause': saves(definition('playbooks')),
  ...optInRoutes('automations'),
  ...optInRoutes('playbooks'),
  'GET /automations/schema': reads(),
  'POST /apply': saves(),
  'POST /validate': { scopes: [...READ, ...WRITE], role: 'member' },
  'GET /export': reads(),

  'POST /automations/{id}/trigger': writes(definition('automations')),
  'POST /playbooks/{id}/run': writes(definition('playbooks')),
  'GET /runs': reads(),
  'GET /runs/{id}': reads(run),
  'GET /questions': reads(),
  'POST /runs/{id}/answer': writes(run, { text: 'Yes' }),
  'POST /runs/{id}/cancel': writes(run),
  'POST /runs/{id}/retry': writes(run),
  'POST /runs/retry': saves(),
  'POST /playbooks/match': reads(),
  'POST /focus-sessions': writes(),
  'GET /focus-sessions': reads(),
  'GET /focus-sessions/{id}': reads(session),
  'PATCH /focus-sessions/{id}': writes(session, { currentStage: 'open' }),
  'POST /focus-sessions/{id}/evidence': writes(session, { evidence: {} }),
  'POST /focus-sessions/{id}/grade': writes(session, { key: 'counted', passed: true }),
  'POST /focus-sessions/{id}/evaluate': writes(session),
  'POST /focus-sessions/{id}/complete': writes(session),
  'POST /playbooks/promote-from-session': saves(),

  'POST /entities': writes(),
  'POST /entities/batch-update': writes(),
  'GET /entities': reads(),
  'GET /entities/{id}': reads(entity),
  'PATCH /entities/{id}': writes(entity, { title: 'Changed' }),
  'DELETE /entities/{id}': writes(entity),
  'GET /entities/{id}/history': reads(entity),
  'GET /entities/{id}/connections': reads(entity),
  'GET /entities/{id}/facets': reads(entity),
  'POST /entities/{id}/facets': writes(entity, { profileSlug: 'pinned' }),
  'PATCH /facets/{id}': writes(facet, { status: 'done' }),
  'DELETE /facets/{id}': writes(facet),
  'POST /relations': writes(),
  'GET /relations': reads(),
  'DELETE /relations/{id}': writes(relation),

  'GET /notifications': reads(),
  'POST /notifications/read': writes(),
  'POST /notifications/{id}/read': writes(notification),
  'GET /activity': reads(),
  'GET /channels': reads(),
  // A channel is only a name, which each workspace has for itself.
  'GET /channels/{id}/messages': reads(),
  'POST /channels/{id}/messages': writes(),

  ...definitionRoutes('capabilities'),
  ...definitionRoutes('agents'),
  ...definitionRoutes('guidelines'),
  'POST /agents/{id}/activate': saves(definition('agents')),
  'POST /agents/{id}/pause': saves(definition('agents')),
  'GET /capabilities/catalogue': reads(),
  'POST /capabilities/apply': saves(),
  'GET /capabilities/{id}/verbs': reads(definition('capabilities')),
  'POST /capabilities/{id}/verbs': saves(definition('capabilities')),
  'POST /capabilities/{id}/import': saves(definition('capabilities')),
  'POST /capabilities/{id}/enable': saves(definition('capabilities')),
  'POST /capabilities/{id}/disable': saves(definition('capabilities')),
  'POST /capabilities/execute': writes(),
  'GET /verbs': reads(),
  'GET /agent-work': reads(),
  'GET /agent-work/{id}': reads(work),
  'POST /agent-work/{id}/take': writes(work),
  'POST /agent-work/{id}/report': writes(work, { progress: 'Begun' }),
  'POST /copilot/draft': saves(),
  'POST /copilot/save': saves(),
  'POST /copilot/chat': { ...writes(), further: READ },

  'POST /check': { scopes: [...READ, ...WRITE], role: 'member' },
  'POST /dry-runs': { scopes: [...READ, ...WRITE], role: 'developer' },
  'POST /simulations': saves(),
  'GET /simulations': studies(),
  'GET /simulations/{id}': studies(simulation),
  'GET /simulations/{id}/drafts': studies(simulation),
  'GET /simulations/{id}/actions': studies(simulation),
  'GET /simulations/{id}/changes': studies(simulation),
  'POST /simulations/{id}/cancel': saves(simulation),
  'POST /import': { ...manages(), takesFile: true },
  'GET /events/export': audits(),
  'POST /replays': manages(),
  'GET /replays': audits(),
  'GET /replays/{id}': audits(replay),
  'POST /replays/{id}/cancel': manages(replay),
  'POST /rebuilds': { scopes: ADMIN, role: 'operator' },
  'GET /rebuilds/{service}': { scopes: ADMIN, role: 'operator' },

  'POST /users/{id}/sign-in-link': { ...manages(user), further: SCOPES },
  'GET /stats': reads(),
  'GET /users/handles': reads(),
  'DELETE /users/{id}/sign-ins': manages(user),
  'GET /diagnosis': { scopes: ADMIN, role: 'operator' },
  'GET /kinds': reads(),
  'GET /events/{id}': reads(event),
  'GET /events/{id}/content': reads(event),

  'GET /secrets': manages(),
  'POST /secrets': manages(),
  'DELETE /secrets/{name}': manages(secret),
  'GET /webhook-sources': manages(),
  'POST /webhook-sources': manages(),
  'GET /webhook-sources/{id}': manages(source),
  'POST /webhook-sources/{id}/rotate': manages(source),
  'DELETE /webhook-sources/{id}': manages(source),
  'GET /webhook-sources/{id}/deliveries': manages(source),
  'GET /webhooks': manages(),
  'POST /webhooks': manages(),
  'DELETE /webhooks/{id}': manages(webhook),
  'GET /webhooks/{id}/deliveries': manages(webhook),
  'POST /webhooks/{id}/deliveries/{deliveryId}/retry': manages(delivery),
};

const callers = new Map<string, Api>();

/** Each role has one user, whose handle is the role. */
async function caller(role: Role, scopes: readonly Scope[]): Promise<Api> {
  const name = `${role} ${scopes}`;
  if (!callers.has(name)) {
    const made = await created('/keys', { kind: 'person', userId: role, scopes });
    callers.set(name, playbus.api.withKey(made.key));
  }
  return callers.get(name) as Api;
}

beforeAll(async () => {
  servers = await startServers();
  receiver = await startMockServer();
  playbus = await startPlaybus({
    env: { PLAYBUS_DATABASE_URL: servers.databaseUrl, PLAYBUS_NATS_URL: servers.natsUrl },
  });
  workspaceId = (await created('/workspaces', { name: 'Shop' }, playbus.api)).id;
  operator = playbus.api.withHeaders({ 'x-workspace-id': workspaceId });
  for (const role of ROLES) await user(role, role);
  const outside = await created('/keys', { kind: 'person', scopes: SCOPES }, playbus.api);
  stranger = playbus.api.withKey(outside.key);
});

afterAll(async () => {
  await playbus?.stop();
  await servers?.stop();
  await receiver?.stop();
});

it('has a rule for every route that the API describes, and for no other', async () => {
  const { paths } = (await playbus.api.withKey(undefined).get('/openapi.json')).body;
  const described = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/hub', '')}`),
  );
  expect(described.sort()).toEqual([...OPEN, ...SIGN_IN, ...Object.keys(RULES)].sort());
});

it.each(OPEN)('%s needs no key', async (route) => {
  expect((await playbus.api.withKey(undefined).get(route.split(' ')[1])).status).toBe(200);
});

it.each(Object.entries(RULES))(
  '%s',
  async (route, { scopes, role, make, body = {}, query: own, takesFile, further = [] }) => {
    const [method, template] = route.split(' ');
    const ids = [(await make?.()) ?? 'general'].flat();
    const path = template.replace('{version}', '1').replace(/\{\w+\}/g, () => String(ids.shift()));
    const sendsBody = method === 'POST' || method === 'PATCH';
    const call = async (api: Api, query = '', extra = {}) => {
      const sent = sendsBody ? stringifyJson({ ...body, ...extra }) : undefined;
      const answer = await api.raw(method, path + (own ? `${query || '?'}&${own}` : query), sent);
      return `${answer.status} ${answer.body?.code ?? ''}`;
    };

    expect(await call(playbus.api.withKey(undefined))).toBe('401 missing_key');
    expect(await call(playbus.api.withKey('pbk_never_made'))).toBe('401 invalid_key');

    expect(await call(stranger.withHeaders({ 'x-workspace-id': workspaceId }))).toBe(
      '403 wrong_workspace',
    );
    expect(await call(stranger, `?workspaceId=${workspaceId}`)).toBe('403 wrong_workspace');
    if (sendsBody && !takesFile)
      expect(await call(stranger, '', { workspaceId })).toBe('403 wrong_workspace');
    if (make) expect(await call(stranger)).toMatch(/^404 (?!route)\w+_not_found$/);

    // Past the guard, a route may still refuse the body or the state of what it names.
    const LET_IN = /^(200|202|400|409) /;
    if (role === 'operator') {
      expect(await call(await caller('admin', SCOPES))).toBe('403 operator_only');
      return expect(await call(operator)).toMatch(LET_IN);
    }
    const others = SCOPES.filter((scope) => !scopes.includes(scope));
    if (others.length > 0)
      expect(await call(await caller('admin', others))).toBe('403 missing_scope');
    for (const lesser of ROLES.slice(ROLES.indexOf(role) + 1)) {
      expect(await call(await caller(lesser, SCOPES))).toBe('403 missing_role');
    }
    for (const scope of scopes)
      expect(await call(await caller(role, [...new Set([scope, ...further])]))).toMatch(LET_IN);
  },
);
