// One of every kind of stored thing, and a run in every state of waiting. It uses only what the
// oldest fixture's release has, so that it can fill any later one too.
import { createHmac } from 'node:crypto';
import { stringifyJson } from '@playbus/contracts';
import type { Api } from '../harness/api';
import { eventually } from '../harness/eventually';
import { applySteps, automate, endedRuns, graph, launch, ok, runIn } from '../harness/flows';

export const TOKEN = 'tide-table-token';
export const SAFE_CODE = 'harbour-safe-4471';
const SIGNING_SECRET = 'whsec_aGFyYm91ci1vZmZpY2Utc2lnbmluZw==';
/** The mock server is to answer 500 here while the scene is set, so that a delivery waits. */
export const SUBSCRIBER_PATH = '/subscriber';

export interface Scene {
  /** The id of each run that has not ended for good, by what it waits for. */
  runs: Record<string, string>;
  /** A member's API key. */
  apiKey: string;
  /** The first answer to `repeatedWrite`. */
  writtenId: string;
  sourceId: string;
  /** Routes that show it all. */
  reads: string[];
}

type Steps = Parameters<typeof applySteps>[1];

export async function repeatedWrite(api: Api): Promise<string> {
  const keyed = api.withHeaders({ 'idempotency-key': 'register-kittiwake' });
  return (await ok(keyed.post('/entities', { profileSlug: 'boat', title: 'Kittiwake' }))).id;
}

export function deliver(api: Api, sourceId: string, id: string): ReturnType<Api['raw']> {
  const body = '{"height":3}';
  const signature = createHmac('sha256', SIGNING_SECRET).update(body).digest('hex');
  const headers = { 'x-synap-signature': `sha256=${signature}`, 'x-synap-delivery-id': id };
  return api.withKey(undefined).raw('POST', `/api/webhooks/inbound/${sourceId}`, body, headers);
}

async function addRecords(api: Api, boat: string): Promise<string[]> {
  const properties = { metres: 12, registry: 9007199254740993n, note: "Æ's \\ 船" };
  const berth = (await ok(api.post('/entities', { profileSlug: 'berth', title: 'B7', properties })))
    .id;
  await ok(api.patch(`/entities/${berth}`, { properties: { metres: 14 } }));
  await ok(
    api.post('/relations', { sourceEntityId: boat, targetEntityId: berth, type: 'lies_at' }),
  );
  await ok(api.post(`/entities/${boat}/facets`, { profileSlug: 'visitor' }));
  const wreck = await ok(api.post('/entities', { profileSlug: 'boat', title: 'Wreck' }));
  await ok(api.delete(`/entities/${wreck.id}`));
  await ok(api.post('/channels/quay/messages', { content: 'The crane is free.' }));
  return [
    `/entities/${berth}`,
    `/entities/${berth}/history`,
    `/entities/${boat}/facets`,
    `/relations?entityId=${boat}`,
  ];
}

async function startByHand(api: Api, url: string): Promise<Scene['runs']> {
  const runs: Scene['runs'] = {};
  const start = async (name: string, status: string, steps: Steps, rest = {}): Promise<string> => {
    runs[name] = await launch(api, await applySteps(api, steps, { name, ...rest }));
    await runIn(api, runs[name], status);
    return runs[name];
  };
  const call = (path: string, headers = {}): Steps[number] => ({
    tool: 'fetch',
    method: 'POST',
    url: url + path,
    headers,
  });
  const mail = (to: string): Steps[number] => ({ to, subject: 'Your berth', body: 'It is ready.' });

  await start('timer', 'waiting', [call('/before'), { wait: '30d' }, call('/timer')]);
  await start('event', 'waiting', [{ tool: 'wait', event: 'tide.turned' }, call('/event')]);
  await start('secret', 'waiting_for_approval', [
    { approve: 'Fetch the tides?' },
    { tool: 'set_state', values: { fetched: true } },
    call('/secret', { authorization: '{{ secrets.tides }}' }),
  ]);
  await start('gate', 'waiting_for_approval', [
    { approve: 'Send it?' },
    { tool: 'send_email', ...mail('gate@boats.test') },
  ]);
  await start('send', 'waiting_for_approval', [{ tool: 'send_email', ...mail('send@boats.test') }]);
  await start('draft', 'completed', [
    { tool: 'draft_for_approval', underlying: 'send_email', payload: mail('draft@boats.test') },
  ]);
  await start('person', 'waiting_for_input', [
    { tool: 'ask_human', question: 'Who takes the lines?' },
    call('/person'),
  ]);
  const variables = { safe: { secure: true }, berth: { type: 'any' } };
  const asks = [
    { ask: 'The code?', into: 'safe' },
    { ask: 'Which berth?', into: 'berth' },
  ];
  const secure = await start(
    'secure',
    'waiting_for_input',
    [...asks, call('/secure', { 'x-safe': '${safe}' })],
    { variables },
  );
  await ok(api.post(`/runs/${secure}/answer`, { text: SAFE_CODE }));
  await applySteps(api, [{ wait: '30d' }, call('/child')], { name: 'child' });
  await start('parent', 'waiting', [{ playbook: 'child' }, call('/parent')]);
  await start('loop', 'waiting', [{ each: [1, 2], do: [{ wait: '10d' }] }, call('/loop')]);
  await start('failed', 'failed', [
    { id: 'claim', tool: 'claim', namespace: 'crane', key: 'north' },
    { id: 'lift', tool: 'transform', expression: '{{ steps.claim.output.claimId.crane }}' },
  ]);
  await applySteps(
    api,
    [
      { id: 'claim', tool: 'claim', namespace: 'crane', key: 'north' },
      { id: 'lift', tool: 'transform', expression: '{{ steps.claim.output.claimed }}' },
      call('/failed'),
    ],
    {
      name: 'failed',
    },
  );

  const heldSend = await applySteps(api, [{ tool: 'send_email', ...mail('held@boats.test') }], {
    name: 'held',
  });
  const rule = {
    verb: 'email.send',
    tier: 'auto_with_undo',
    playbook: heldSend,
    undoWindowSeconds: 86_400,
  };
  await ok(api.post('/policy/rules', rule));
  runs.held = await launch(api, heldSend);
  await runIn(api, runs.held, 'waiting', 'waiting_for_approval');

  const stages = [
    { key: 'survey', name: 'Survey', category: 'started' },
    { key: 'launch', name: 'Launch', category: 'completed', gate: { kind: 'human' } },
  ];
  const source = stringifyJson({ name: 'goal', goalTemplate: 'Get the boat afloat', stages });
  const [goal] = (await ok(api.post('/apply', { source }))).results;
  runs.goal = await launch(api, goal.id);
  const staged = await ok(api.post(`/playbooks/${goal.id}/run`));
  runs.stage = staged.run.id;
  await ok(api.patch(`/focus-sessions/${staged.session.id}`, { currentStage: 'launch' }));
  return runs;
}

async function startByEvents(api: Api): Promise<Scene['runs']> {
  const on = (name: string, steps: Steps, control: object): Promise<string> =>
    applySteps(api, steps, { name, trigger: { type: 'event', event: 'boat.moored', ...control } });
  const limited = {
    concurrency: await on('concurrency', [{ wait: '10d' }], { concurrency: 1 }),
    throttle: await on('throttle', [{ end: 'Counted.' }], { throttle: '1/day' }),
  };
  await on('debounce', [{ end: 'Gathered.' }], { debounce: '1h' });
  const task = graph([
    ['log', 'output', { outputType: 'entity_create', config: { title: 'Moored' } }],
  ]);
  const { id } = await automate(api, task, { eventPattern: 'boat.moored' });
  await ok(
    api.post(
      '/events',
      ['moor-1', 'moor-2'].map((one) => ({ id: one, type: 'boat.moored' })),
    ),
  );
  await endedRuns(api, id, 2);
  const runs: Scene['runs'] = {};
  for (const [name, playbookId] of Object.entries(limited)) {
    runs[name] = await eventually(async () => {
      const listed = (await ok(api.get(`/runs?playbookId=${playbookId}`))).runs as {
        id: string;
        message?: string;
      }[];
      const deferred = listed.find(({ message }) => message?.includes('its turn'));
      return listed.length === 2 && deferred !== undefined && deferred.id;
    });
  }
  return runs;
}

/** Fills an empty Playbus. `url` is a mock server's. */
export async function setScene(api: Api, url: string): Promise<Scene> {
  await ok(api.post('/workspaces', { name: 'second' }));
  const user = await ok(
    api.post('/users', { handle: 'clerk', email: 'clerk@harbour.test', role: 'member' }),
  );
  const key = { kind: 'person', userId: user.id, scopes: ['hub-protocol.read'] };
  const { key: apiKey } = await ok(api.post('/keys', key));
  await ok(api.delete(`/keys/${(await ok(api.post('/keys', key))).id}`));
  await ok(api.post('/publishers', { name: 'lock gate' }));
  await ok(api.post('/secrets', { name: 'tides', value: TOKEN, hosts: ['127.0.0.1'] }));
  await ok(api.post('/apply', { source: 'kind: constants\nname: rates\nvalues: { nightly: 14 }' }));
  await ok(
    api.post('/apply', {
      source: 'kind: template\nname: welcome\nsubject: Welcome\nbody: Moor anywhere.',
    }),
  );
  const monthly = { type: 'schedule', cron: '@monthly' };
  await applySteps(api, [{ end: 'Billed.' }], { name: 'schedule', trigger: monthly });
  const personal = { name: 'personal', trigger: monthly, guardrails: { scope: 'personal' } };
  await ok(
    api.post(`/playbooks/${await applySteps(api, [{ end: 'Reminded.' }], personal)}/opt-in`),
  );

  const gauge = { name: 'gauge', scheme: 'hmac', secret: SIGNING_SECRET };
  const sourceId = (await ok(api.post('/webhook-sources', gauge))).id;
  await ok(deliver(api, sourceId, 'reading-1'));
  await api.raw('POST', `/api/webhooks/inbound/${sourceId}`, '{}');
  await ok(api.post('/webhooks', { url: url + SUBSCRIBER_PATH, eventTypes: ['flag.raised'] }));
  await ok(api.post('/events', { id: 'flag-1', type: 'flag.raised' }));

  const writtenId = await repeatedWrite(api);
  const records = await addRecords(api, writtenId);
  const runs = { ...(await startByHand(api, url)), ...(await startByEvents(api)) };
  const { sessionId } = await ok(api.get(`/runs/${runs.stage}`));
  const lists =
    'me workspaces users keys publishers secrets webhook-sources webhooks policy/rules entities notifications channels/quay/messages questions proposals focus-sessions playbooks automations runs actions events';
  const reads = [
    ...lists.split(' ').map((list) => `/${list}`),
    ...records,
    ...Object.values(runs).map((id) => `/runs/${id}`),
    `/focus-sessions/${sessionId}`,
    `/webhook-sources/${sourceId}/deliveries`,
    '/events/moor-2/decisions',
  ];
  return { runs, apiKey, writtenId, sourceId, reads };
}
