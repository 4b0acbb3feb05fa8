import { randomUUID } from 'node:crypto';
import { parseJson, WEBHOOK_RECEIVED } from '@playbus/contracts';
import {
  type Api,
  eventually,
  type Playbus,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';
import { applySteps, ended, inNewWorkspace, ok } from './harness/flows';
import {
  type Headers,
  nowSeconds,
  signGithub,
  signHmac,
  signSlack,
  signStandard,
  signStripe,
} from './harness/senders';
import { dumpDatabase } from './secrets-setup';

let servers: TestServers;
let playbus: Playbus;
let api: Api;

beforeAll(async () => {
  servers = await startServers();
  playbus = await startPlaybus({
    env: {
      PLAYBUS_DATABASE_URL: servers.databaseUrl,
      PLAYBUS_NATS_URL: servers.natsUrl,
      // These tests send more bad signatures in a minute than one address may.
      PLAYBUS_MAX_REFUSED_WEBHOOKS: '100000',
    },
  });
});

afterAll(async () => {
  await playbus?.stop();
  await servers?.stop();
});

beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
});

interface Source {
  id: string;
  secret: string;
}

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
const SIGNERS = {
  hmac: signHmac,
  github: signGithub,
  stripe: signStripe,
  slack: signSlack,
  standard: signStandard,
};

const create = (scheme: string, rest = {}) =>
  ok(api.post('/webhook-sources', { name: 'Shop', scheme, ...rest }));
const send = ({ id }: Pick<Source, 'id'>, body?: string | Uint8Array, headers: Headers = {}) =>
  playbus.api.withKey(undefined).raw('POST', `/api/webhooks/inbound/${id}`, body, headers);
const sendHmac = (source: Source, body?: string | Uint8Array, headers: Headers = {}) =>
  send(source, body, { ...signHmac(source.secret, body ?? ''), ...headers });
const deliveries = async ({ id }: Source, query = '') =>
  (await ok(api.get(`/webhook-sources/${id}/deliveries?limit=500${query}`))).deliveries;
const codes = async (source: Source) =>
  (await deliveries(source, '&outcome=refused')).map(({ code }: Headers) => code).sort();
/** The data of the workspace's webhook events, oldest first. */
const logged = async () =>
  (await ok(api.get(`/events?type=${WEBHOOK_RECEIVED}`))).events
    .map(({ data }: { data: unknown }) => data)
    .toReversed();

async function onlyRun(playbookId: string) {
  const runs = await eventually(async () => {
    const found = (await ok(api.get(`/runs?playbookId=${playbookId}`))).runs;
    return found.length > 0 && found;
  });
  expect(runs).toHaveLength(1);
  return ended(api, runs[0].id);
}

describe.each(Object.entries(SIGNERS))('the scheme %s', (scheme, sign) => {
  it('verifies the raw bytes, and answers every forgery alike', async () => {
    const source = await create(scheme);
    const body = '{ "b":1.0, "a":"x\\/y", "ü":9007199254740993 }\n';
    const headers = sign(source.secret, body);
    expect((await send(source, body, headers)).status).toBe(200);

    const altered = (change: (value: string) => string) =>
      Object.fromEntries(
        Object.entries(headers).map(([name, value]) => [
          name,
          name.includes('signature') ? change(value) : value,
        ]),
      );
    const refused = await Promise.all([
      send(source, body.replace('1.0', '1.1'), headers),
      send(source, body.trim(), headers),
      send(
        source,
        body,
        altered((value) => value.slice(0, -5)),
      ),
      send(
        source,
        body,
        altered((value) => `${value.slice(0, -1)}é`),
      ),
      send(source, body, sign('whsec_YW5vdGhlciBzZWNyZXQ=', body)),
      send(source, body),
      send({ id: randomUUID() }, body, headers),
      send({ id: 'shop' }, body, headers),
    ]);
    await ok(api.delete(`/webhook-sources/${source.id}`));
    refused.push(await send(source, body, headers));

    expect(new Set(refused.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(refused[0].status).toBe(401);
    expect(await codes(source)).toEqual([
      ...Array(5).fill('bad_signature'),
      'missing_signature',
      'source_revoked',
    ]);
    const payload = { b: 1, a: 'x/y', ü: 9007199254740993n };
    expect(await logged()).toMatchObject([
      { source: 'shop', sourceId: source.id, scheme, payload },
    ]);
  });
});

it.each(['stripe', 'slack', 'standard'] as const)(
  '%s takes only a fresh timestamp',
  async (scheme) => {
    const source = await create(scheme);
    const statusAt = async (offset: number) =>
      (await send(source, '{}', SIGNERS[scheme](source.secret, '{}', nowSeconds() + offset)))
        .status;
    expect(await Promise.all([-600, 600, -60].map(statusAt))).toEqual([401, 401, 200]);
    expect(await codes(source)).toEqual(['stale_timestamp', 'stale_timestamp']);
  },
);

describe('providers', () => {
  it('GitHub: the event has its action, a form is unwrapped, and a ping starts nothing', async () => {
    const source = await create('github');
    const post = (event: string, id: string, body: string, headers = {}) =>
      send(source, body, {
        ...signGithub(source.secret, body),
        'x-github-event': event,
        'x-github-delivery': id,
        ...headers,
      });
    expect(await post('ping', 'd0', '{"hook_id":4}')).toMatchObject({ status: 200 });
    await post('pull_request', 'd1', '{"action":"opened","number":12}');
    await post('push', 'd2', `payload=${encodeURIComponent('{"ref":"a b"}')}`, FORM);
    expect(await logged()).toMatchObject([
      { event: 'pull_request.opened', deliveryId: 'd1', payload: { number: 12 } },
      { event: 'push', deliveryId: 'd2', payload: { ref: 'a b' } },
    ]);
    expect(await deliveries(source, '&outcome=ping')).toMatchObject([{ deliveryId: 'd0' }]);
  });

  it('Stripe: any v1 signature counts, and a retry that is signed anew is a duplicate', async () => {
    const source = await create('stripe', { secret: 'whsec_from_the_dashboard' });
    const body = '{"id":"evt_7","type":"invoice.paid","data":{"object":{"total":40}}}';
    const at = nowSeconds() - 30;
    const good = signStripe(source.secret, body, at)['stripe-signature'];
    const other = signStripe('whsec_another', body, at)['stripe-signature'];
    const both = { 'stripe-signature': `${other},v0=00,${good.split(',')[1]}` };
    expect((await send(source, body, both)).body.outcome).toBe('accepted');
    const again = await send(source, body, signStripe(source.secret, body));
    expect(again.body.outcome).toBe('duplicate');
    const v0 = { 'stripe-signature': good.replace('v1=', 'v0=') };
    expect((await send(source, body, v0)).status).toBe(401);
    const ping = '{"id":"evt_8","type":"v2.core.event_destination.ping"}';
    expect((await send(source, ping, signStripe(source.secret, ping))).body.outcome).toBe('ping');
    expect(await logged()).toMatchObject([{ event: 'invoice.paid', deliveryId: 'evt_7' }]);
  });

  it('Slack: the challenge is echoed; events, commands and clicks get an empty answer', async () => {
    const source = await create('slack');
    const post = (body: string, headers = {}) =>
      send(source, body, { ...signSlack(source.secret, body), ...headers });
    const check = '{"type":"url_verification","challenge":"k93x"}';
    expect((await post(check)).body).toEqual({ challenge: 'k93x' });
    expect((await send(source, check)).status).toBe(401);
    const mention = '{"event_id":"Ev1","event":{"type":"app_mention","text":"&ssl_check=1&"}}';
    const click = encodeURIComponent('{"type":"block_actions","trigger_id":"t2"}');
    const answers = [
      await send(source, 'ssl_check=1&command=%2Fsmuggled', FORM),
      await post(mention),
      await post(mention, { 'x-slack-retry-num': '1' }),
      await post('command=%2Fship&text=order+4&trigger_id=t1', FORM),
      await post(`payload=${click}`, FORM),
    ];
    expect(answers.map(({ status, text }) => status + text)).toEqual(Array(5).fill('200'));
    expect(await logged()).toMatchObject([
      { event: 'app_mention', deliveryId: 'Ev1' },
      { event: '/ship', deliveryId: 't1', payload: { text: 'order 4' } },
      { event: 'block_actions', deliveryId: 't2' },
    ]);
  });

  it('Standard Webhooks: any signature counts, and the id is signed', async () => {
    const source = await create('standard');
    const body = '{"type":"parcel.sent"}';
    const headers = signStandard(source.secret, body, nowSeconds(), 'msg_1');
    headers['webhook-signature'] = `v1a,AAAA v1,AAAA ${headers['webhook-signature']}`;
    expect((await send(source, body, headers)).status).toBe(200);
    expect((await send(source, body, { ...headers, 'webhook-id': 'msg_2' })).status).toBe(401);
    expect(await logged()).toMatchObject([{ event: 'parcel.sent', deliveryId: 'msg_1' }]);
    const malformed = { name: 'Other', scheme: 'standard', secret: 'not base64!' };
    expect((await api.post('/webhook-sources', malformed)).body.error).toMatch(/Base64/);
  });

  it("hmac: takes a bare signature and GitHub's headers", async () => {
    const source = await create('hmac');
    const bare = signHmac(source.secret, '{}')['x-synap-signature'].slice('sha256='.length);
    await send(source, '{}', { 'x-synap-signature': bare, 'x-synap-event-type': 'stock.low' });
    await send(source, '{}', { ...signGithub(source.secret, '{}'), 'x-github-event': 'push' });
    await sendHmac(source, '{"event":"stock.out"}');
    await sendHmac(source, '{}', { 'x-github-event': 'ping' });
    const events = (await logged()).map(({ event }: Headers) => event);
    expect(events).toEqual(['stock.low', 'push', 'stock.out']);
  });
});

describe('bodies', () => {
  const bytes = (text: string) => Buffer.from(text, 'latin1');

  it.each<[string, string | Uint8Array | undefined, unknown]>([
    ['application/vnd.api+json; charset=utf-8', '{"a":"é"}', { a: 'é' }],
    [FORM['content-type'], 'a=1&a=2&t=x+y%2B', { a: ['1', '2'], t: 'x y+' }],
    ['application/json', undefined, null],
    ['application/json', '[1,{"a":2}]', [1, { a: 2 }]],
    ['application/json', '\uFEFF{"a":"\\u0000"}', { a: '\uFFFD' }],
    ['Application/JSON; Charset="UTF-16"', Buffer.from('\uFEFF["é"]', 'utf16le').swap16(), ['é']],
    ['text/plain; charset=windows-1252', bytes('\x80 5 caf\xe9'), '€ 5 café'],
    ['text/csv; charset=shift_jis', bytes('\x93\xfa\x96\x7b'), '日本'],
    [
      `${FORM['content-type']}; charset=iso-8859-1`,
      'n=Ren%E9&p=5%&q=a=b',
      { n: 'René', p: '5%', q: 'a=b' },
    ],
    [FORM['content-type'], '__proto__=1&z=%00', parseJson('{"__proto__":"1","z":"\uFFFD"}')],
    [FORM['content-type'], '{"sent":"by curl"}', { sent: 'by curl' }],
    ['text/plain', '[warn] disk', '[warn] disk'],
    ['application/xml', '<a b="1"/>', '<a b="1"/>'],
    ['image/png', bytes('\x89PNG'), { base64: 'iVBORw==' }],
    ['json', '{"a":1}', { a: 1 }],
  ])('reads %s (%#)', async (type, body, payload) => {
    await ok(sendHmac(await create('hmac'), body, { 'content-type': type }));
    expect((await logged())[0].payload).toEqual(payload);
  });

  it('takes a request with neither a body nor a type', async () => {
    await ok(sendHmac(await create('hmac')));
    expect(await logged()).toMatchObject([{ payload: null, event: null }]);
  });

  it('refuses what it cannot read, with the reason, but only once it is verified', async () => {
    const source = await create('hmac');
    const answers = [
      await sendHmac(source, '{"a":'),
      await sendHmac(source, bytes('"caf\xe9"')),
      await sendHmac(source, 'x', { 'content-type': 'text/plain; charset=runic' }),
      await sendHmac(source, '['.repeat(10_000) + ']'.repeat(10_000)),
      await sendHmac(source, 'x', { 'content-encoding': 'gzip' }),
    ];
    const expected = [
      'invalid_json',
      'invalid_encoding',
      'unknown_charset',
      'nested_too_deep',
      'unsupported_encoding',
    ];
    expect(answers.map(({ status, body }) => [status, body.code])).toEqual(
      expected.map((code) => [400, code]),
    );
    expect(answers[0].body.error).toMatch(/not JSON: Unexpected end/);
    expect(await codes(source)).toEqual(expected.sort());
    expect((await send(source, '{"a":')).status).toBe(401);
    expect(await logged()).toEqual([]);
  });

  it('takes a body at the limit, and refuses a byte more', async () => {
    const source = await create('hmac');
    const sized = (size: number) => sendHmac(source, `"${'x'.repeat(size - 2)}"`);
    expect((await sized(2 ** 20)).status).toBe(200);
    const over = await sized(2 ** 20 + 1);
    expect([over.status, over.body.error]).toEqual([413, expect.stringMatching(/MAX_EVENT_BYTES/)]);
    expect(await codes(source)).toEqual(['event_too_large']);
  });
});

describe('deliveries', () => {
  it('logs one id once for each source, and each delivery without an id', async () => {
    const [source, other] = [await create('hmac'), await create('hmac', { name: 'Other' })];
    const id = { 'x-synap-delivery-id': 'same' };
    const answers = await Promise.all(Array.from({ length: 20 }, () => sendHmac(source, '{}', id)));
    expect(answers.map(({ body }) => body.outcome).sort()).toEqual([
      'accepted',
      ...Array(19).fill('duplicate'),
    ]);
    expect(new Set(answers.map(({ body }) => body.eventId)).size).toBe(1);
    await sendHmac(other, '{}', id);
    await sendHmac(source, '{}');
    await sendHmac(source, '{}');
    expect(await logged()).toHaveLength(4);

    const path = `/webhook-sources/shop/deliveries?limit=15`;
    const first = await ok(api.get(path));
    const second = await ok(api.get(`${path}&cursor=${first.nextCursor}`));
    expect([...first.deliveries, ...second.deliveries]).toEqual(await deliveries(source));
    expect([first.total, second.nextCursor]).toEqual([22, null]);
  });

  it('takes a request with a signed timestamp and no id only once', async () => {
    const source = await create('slack');
    const headers = signSlack(source.secret, '{}');
    await send(source, '{}', headers);
    await send(source, '{}', headers);
    expect(await logged()).toHaveLength(1);
  });

  it('keeps only the newest of a flood of refusals, and all that is not part of it', async () => {
    const source = await create('hmac');
    await sendHmac(source, '{}');
    await sendHmac(source, '{');
    for (let round = 0; round < 6; round++) {
      await Promise.all(Array.from({ length: 40 }, () => send(source, '{}')));
    }
    expect(await codes(source)).toEqual(['invalid_json', ...Array(100).fill('missing_signature')]);
    expect(await deliveries(source, '&outcome=accepted')).toHaveLength(1);
  });
});

describe('in a flow', () => {
  it('has the body under three names, and stores it no more often than an event', async () => {
    const source = await create('hmac');
    const end =
      '{{ trigger.body.n }} {{ trigger.payload.body.n }} {{ trigger.payload.data.payload.n }}';
    const steps = [{ wait: '1s' }, { end }];
    const trigger = { type: 'webhook', source: 'SHOP', event: 'order.paid' };
    const id = await applySteps(api, steps, { trigger });
    const plain = await applySteps(api, [{ end: 'Done' }], {
      trigger: { type: 'event', event: 'order.paid' },
    });
    const [hooked, published] = [randomUUID(), randomUUID()];
    await sendHmac(source, '{"event":"order.lost","n":1}');
    await sendHmac(source, `{"event":"order.paid","n":9007199254740993,"mark":"${hooked}"}`);
    await ok(api.post('/events', { type: 'order.paid', data: { mark: published } }));

    const run = await onlyRun(id);
    expect(run.message).toBe(Array(3).fill('9007199254740993').join(' '));
    expect(run.trigger.body.mark).toBe(hooked);
    await onlyRun(plain);
    const dump = await dumpDatabase(servers.databaseUrl);
    expect(dump.split(hooked).length).toBe(dump.split(published).length);
  });

  it("has Stripe's data.object as trigger.body", async () => {
    const source = await create('stripe');
    const end = '{{ trigger.body.total }} {{ trigger.payload.data.payload.id }}';
    const id = await applySteps(api, [{ end }], { trigger: { type: 'webhook', source: 'shop' } });
    const body = '{"id":"evt_1","type":"invoice.paid","data":{"object":{"total":40}}}';
    await ok(send(source, body, signStripe(source.secret, body)));
    expect((await onlyRun(id)).message).toBe('40 evt_1');
  });

  it('warns on save about a source that is not there', async () => {
    const source = 'name: Hook\ntrigger: { type: webhook, source: shop }\nsteps: [{ end: Done }]';
    const problems = async () => (await ok(api.post('/validate', { source }))).problems;
    expect(await problems()).toMatchObject([{ code: 'unknown_webhook_source' }]);
    await create('hmac');
    expect(await problems()).toEqual([]);
  });
});

describe('sources', () => {
  const rotate = (body = {}) => ok(api.post('/webhook-sources/shop/rotate', body));
  const statuses = (...all: Source[]) =>
    Promise.all(all.map(async (source) => (await sendHmac(source, '{}')).status));

  it('keeps the old secret through the overlap, and no longer', async () => {
    const first = await create('hmac');
    expect(await statuses(first)).toEqual([200]);
    const second = await rotate();
    const overlap = Date.parse(second.previousSecretExpiresAt) - Date.parse(second.rotatedAt);
    expect(overlap).toBe(86_400_000);
    expect(await statuses(first, second)).toEqual([200, 200]);
    const third = await rotate({ overlapSeconds: 0 });
    expect(await statuses(first, second, third)).toEqual([401, 401, 200]);
    const fourth = await rotate({ overlapSeconds: 1, secret: 'given by the provider' });
    await eventually(async () => (await statuses(third))[0] === 401);
    expect(await statuses(fourth)).toEqual([200]);
    expect(await codes(first)).toContain('expired_secret');
  });

  it('answers a repeated request with the same secret, and changes nothing more', async () => {
    const twice = async (path: string, body: object) => {
      const keyed = api.withHeaders({ 'idempotency-key': path });
      const answer = await ok(keyed.post(path, body));
      expect(await ok(keyed.post(path, body))).toEqual(answer);
      return answer;
    };
    const first = await twice('/webhook-sources', { name: 'Shop', scheme: 'hmac' });
    const second = await twice('/webhook-sources/shop/rotate', {});
    expect(await statuses(first, second)).toEqual([200, 200]);
  });

  it('has one source of a name, until it is revoked', async () => {
    const wish = (name: string) => api.post('/webhook-sources', { name, scheme: 'hmac' });
    const answers = await Promise.all(['Shop', 'shop', 'SHOP'].map(wish));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    const old = await ok(api.delete('/webhook-sources/shop'));
    const next = await create('hmac');
    expect((await api.post(`/webhook-sources/${old.id}/rotate`)).body.code).toBe('source_revoked');
    expect((await api.delete(`/webhook-sources/${old.id}`)).body.code).toBe('source_revoked');
    expect(await statuses({ ...next, id: old.id }, next)).toEqual([401, 200]);
    const { secret: _secret, ...shown } = next;
    expect((await ok(api.get('/webhook-sources'))).webhookSources).toEqual([shown, old]);
    expect(next.url).toBe(`${playbus.url}/api/webhooks/inbound/${next.id}`);
  });

  it('keeps secrets only sealed, and erases them with the source', async () => {
    const sealedValues = async () =>
      (await dumpDatabase(servers.databaseUrl)).match(/(?<="sealed":")[^"]+/g) ?? [];
    const before = await sealedValues();
    const secrets = [
      (await create('hmac', { secret: randomUUID() })).secret,
      (await rotate()).secret,
    ];
    const added = (await sealedValues()).filter((value) => !before.includes(value as never));
    expect(added).toHaveLength(2);
    const everything = (await dumpDatabase(servers.databaseUrl)) + playbus.logs();
    for (const secret of secrets) expect(everything.includes(secret)).toBe(false);
    await ok(api.delete('/webhook-sources/shop'));
    const after = await dumpDatabase(servers.databaseUrl);
    for (const value of added) expect(after.includes(value)).toBe(false);
  });

  it('is closed to an agent', async () => {
    const { key } = await ok(api.post('/keys', { kind: 'agent', scopes: ['admin'] }));
    const answer = await api.withKey(key).post('/webhook-sources', { name: 'a', scheme: 'hmac' });
    expect(answer.status).toBe(403);
  });

  it('is managed from the command line', async () => {
    const cli = async (args: string, input?: string) => {
      const { stdout, stderr } = await playbus.cli(['webhook-source', ...args.split(' ')], {
        input,
      });
      return stdout + stderr;
    };
    const made = await cli('create till --scheme hmac');
    const [, id, secret] = /inbound\/(\S+)\n.*once: (\S+)/.exec(made) ?? [];
    const rotated = await cli('rotate till --overlap 0 --read-secret', 'from-the-provider\n');
    expect(rotated).toBe('Rotated till. The old secret no longer works.\n');
    expect(await statuses({ id, secret }, { id, secret: 'from-the-provider' })).toEqual([401, 200]);
    const refused = await cli('deliveries till --outcome refused');
    expect(refused).toMatch(/refused.*signature does not fit/);
    expect(refused).not.toContain('accepted');
    await cli('revoke till');
    expect(await cli('list')).toMatch(/till\s+hmac\s+revoked/);
  });
});
