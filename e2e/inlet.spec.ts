import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectNats } from '@playbus/bus';
import { type IssuedPublisher } from '@playbus/contracts';
import { launch } from '@playbus/local-servers';
import { type NatsConnection } from 'nats';
import {
  type Api,
  eventually,
  type Playbus,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';
import { builtBin } from './harness/command';
import { automate, endedRuns, graph, inNewWorkspace, ok } from './harness/flows';
import { connectAs, logged, natsHeaders } from './harness/inlet';

let playbus: Playbus;
const connections: NatsConnection[] = [];

async function kept(connecting: Promise<NatsConnection>) {
  connections.push(await connecting);
  return connecting;
}

function sender(connection: NatsConnection, prefix: string) {
  return (type: string, body: string | Uint8Array = '{}', headers = {}) =>
    connection.jetstream().publish(prefix + type, body, { headers: natsHeaders(headers) });
}

async function publisherOf(api: Api) {
  const issued: IssuedPublisher = await ok(api.post('/publishers', { name: 'depot' }));
  const connection = await kept(connectAs(issued));
  return { api, issued, connection, send: sender(connection, issued.subjectPrefix) };
}

const newPublisher = async () => publisherOf(await inNewWorkspace(playbus.api));

const deadLetters = (api: Api, count: number) =>
  eventually(async () => {
    const { deadLetters } = await ok(api.get('/dead-letters'));
    expect(deadLetters).toHaveLength(count);
    return deadLetters;
  });

afterEach(() => Promise.all(connections.splice(0).map((connection) => connection.close())));

describe('with the NATS that up runs', () => {
  const file = (name: string) => readFileSync(join(playbus.dataFolder, name), 'utf8').trim();
  const asPlaybus = () =>
    kept(
      connectNats(`nats://playbus:${file('nats-password')}@127.0.0.1:${file('nats-port')}`, 'test'),
    );

  beforeAll(async () => {
    playbus = await startPlaybus({ env: { PLAYBUS_MAX_EVENT_BYTES: '20000' } });
  });
  afterAll(() => playbus?.stop());

  it('starts a run for a message, in the default workspace too', async () => {
    const { api, send } = await publisherOf(playbus.api);
    const flow = graph([
      [
        'twice',
        'compute',
        { operation: 'multiply', left: '{{trigger.payload.data.kilos}}', right: 2 },
      ],
    ]);
    const { id } = await automate(api, flow, { eventPattern: 'crate.weighed' });
    const headers = { 'Nats-Msg-Id': 'w-1', 'Playbus-Subject-Id': 'crate-7' };
    await send('crate.weighed', '\uFEFF{"kilos":21,"serial":9007199254740993}\r\n', headers);
    const [run] = await endedRuns(api, id, 1);
    expect(run.steps.at(-1).output).toEqual({ result: 42 });
    expect(await logged(api, 'crate.weighed', 1)).toMatchObject([
      { id: 'w-1', subjectId: 'crate-7', data: { serial: 9007199254740993n } },
    ]);
  });

  it('logs an id once whichever way it came, and each message without one', async () => {
    const { api, send } = await newPublisher();
    await ok(api.post('/events', { id: 'same', type: 'crate.seen', data: { by: 'http' } }));
    await send('crate.seen', '{"by":"nats"}', { 'Nats-Msg-Id': 'same' });
    await Promise.all(Array.from({ length: 1000 }, () => send('crate.moved')));
    await send('crate.moved', '');
    await logged(api, 'crate.moved', 1001);
    expect(await logged(api, 'crate.seen', 1)).toMatchObject([{ data: { by: 'http' } }]);
  });

  it('makes each refused message a dead letter with its reason, and goes on', async () => {
    const { api, send } = await newPublisher();
    const refused: [string, string | Uint8Array, RegExp, object?][] = [
      ['bad.json', '{"kilos":\0', /not JSON/, { 'Nats-Msg-Id': 'broken' }],
      ['bad.bytes', Uint8Array.of(0xff, 0xfe), /not JSON/],
      ['bad.list', '[1]', /data must be an object/],
      ['bad.depth', '{"a":'.repeat(65) + '1' + '}'.repeat(65), /PLAYBUS_MAX_NESTING/],
      ['bad.size', `{"a":"${'x'.repeat(20_000)}"}`, /PLAYBUS_MAX_EVENT_BYTES/],
      ['bad.id', '{}', /id must be text/, { 'Nats-Msg-Id': 'i'.repeat(201) }],
      ['entity.create.completed', '{}', /Playbus's own/],
      ['email.send.completed', '{}', /Playbus's own/],
    ];
    for (const [type, body, , headers] of refused) await send(type, body, headers);
    await send('email.received');
    await logged(api, '*', 1);
    const letters = await deadLetters(api, refused.length);
    const letterOf = (type: string) => letters.find((letter: any) => letter.eventType === type);
    for (const [type, , reason] of refused) expect(letterOf(type).error).toMatch(reason);
    expect(letterOf('bad.size').message).toMatchObject({
      bytes: 20_008,
      body: expect.stringMatching(/^.{4096}$/),
    });
    const broken = letterOf('bad.json');
    expect(broken).toMatchObject({
      consumer: 'inlet',
      eventId: 'broken',
      message: { body: '{"kilos":\uFFFD' },
    });

    expect((await api.post(`/dead-letters/${broken.id}/retry`)).body.code).toBe('not_retryable');
    await eventually(
      async () => !(await send('bad.json', '{}', { 'Nats-Msg-Id': 'broken' })).duplicate,
    );
    await logged(api, 'bad.json', 1);
    await ok(api.delete(`/dead-letters/${broken.id}`));
    await deadLetters(api, refused.length - 1);
  });

  it('lets a publisher write no other subject, and subscribe to none', async () => {
    const [{ issued, connection }, other] = [await newPublisher(), await newPublisher()];
    for (const subject of [
      `${other.issued.subjectPrefix}crate.moved`,
      'playbus.log.triggering',
      'playbus.ask.governance.ping',
      '$JS.API.STREAM.NAMES',
      `$JS.API.STREAM.INFO.PLAYBUS_IN_${issued.workspaceId}`,
      '$SYS.REQ.ACCOUNT.PING.CONNZ',
      '_INBOX.other',
    ]) {
      await expect(connection.request(subject, '')).rejects.toThrow(/Permissions Violation/);
    }
    for (const subject of ['>', 'playbus.>', `${issued.subjectPrefix}>`, '$JS.>']) {
      const reading = connection.subscribe(subject)[Symbol.asyncIterator]().next();
      await expect(reading).rejects.toThrow(/Permissions Violation/);
    }
  });

  it("shows a publisher nobody else's replies, and sends its own nowhere else", async () => {
    const { api, issued, connection, send } = await newPublisher();
    const [colleague, other] = [await publisherOf(api), await newPublisher()];
    const inside = await asPlaybus();
    const replies = [
      `${other.issued.subjectPrefix}crate.moved`,
      'playbus.notice.unused',
      '_INBOX.inside',
    ];
    const watched = replies.map((subject) => inside.subscribe(subject));
    const inboxes = connection.subscribe('_INBOX.>');
    await Promise.all([inside.flush(), connection.flush()]);

    await colleague.send('crate.moved');
    await other.send('crate.weighed');
    await ok(api.get('/runs'));
    await connection.flush();
    expect(inboxes.getReceived()).toBe(0);

    for (const reply of replies)
      connection.publish(`${issued.subjectPrefix}crate.moved`, '{}', { reply });
    // Acknowledgements leave in order, so the others have gone by the time of this one.
    await send('crate.moved');
    await logged(api, 'crate.moved', replies.length + 2);
    await inside.flush();
    expect(watched.map((subscription) => subscription.getReceived())).toEqual([0, 0, 0]);
  });

  it('issues, lists and revokes from the command line, and keeps no password', async () => {
    const { api, issued: staying, send } = await newPublisher();
    const cli = (...args: string[]) =>
      playbus.cli(['publisher', ...args, '-w', staying.workspaceId]);
    const made = await cli('create', '--name', 'till');
    const [url, user, password, prefix] = made.stdout.split('\n').map((line) => line.split('=')[1]);
    const till = { url, user, password } as IssuedPublisher;
    const connection = await kept(connectAs(till));
    await sender(connection, prefix)('till.opened');
    const listed = (await cli('list', '--json')).stdout;
    const actions = (await api.get('/actions')).text;
    expect(actions).toContain('publisher.create');
    for (const text of [listed, actions, file('nats-publishers.conf'), playbus.logs()])
      expect(text).not.toContain(password);

    expect((await cli('revoke', 'till')).code).toBe(0);
    await connection.closed();
    await expect(connectAs(till)).rejects.toThrow(/Authorization Violation/);
    expect((await cli('list')).stdout).toMatch(/till +revoked[^]*depot +active/);
    await send('till.opened');
    await logged(api, 'till.opened', 2);
  });

  it('answers a repeated request with the same credentials', async () => {
    const api = (await inNewWorkspace(playbus.api)).withHeaders({ 'idempotency-key': 'once' });
    const [first, second] = [await publisherOf(api), await publisherOf(api)];
    expect(second.issued).toEqual(first.issued);
  });

  it('takes the same credentials at the same URL after a restart without the data of NATS', async () => {
    const { issued } = await newPublisher();
    await playbus.kill();
    rmSync(join(playbus.dataFolder, 'nats'), { recursive: true });
    await playbus.restart();
    await sender(await kept(connectAs(issued)), issued.subjectPrefix)('crate.moved');
    await logged(
      playbus.api.withHeaders({ 'x-workspace-id': issued.workspaceId }),
      'crate.moved',
      1,
    );
  });
});

describe("with the operator's NATS", () => {
  let servers: TestServers;

  beforeAll(async () => {
    servers = await startServers();
    const urls = { PLAYBUS_DATABASE_URL: servers.databaseUrl, PLAYBUS_NATS_URL: servers.natsUrl };
    playbus = await startPlaybus({ env: { ...urls, PLAYBUS_MAX_INLET_MESSAGES: '5' } });
  });
  afterAll(async () => {
    await playbus?.stop();
    await servers?.stop();
  });

  async function newInlet() {
    const api = await inNewWorkspace(playbus.api);
    const { id } = (await ok(api.get('/me'))).workspace;
    const connection = await kept(connectNats(servers.natsUrl, 'test'));
    return { api, id, connection, send: sender(connection, `playbus.in.${id}.`) };
  }

  it('gives the configuration to add, which works, and reopens inlets after a loss of data', async () => {
    const api = await inNewWorkspace(playbus.api);
    const issued = await ok(api.post('/publishers'));
    expect(issued.url).toMatch(/^nats:\/\/127\.0\.0\.1:\d+$/);
    expect(issued.manualStep.instructions).toMatch(/do not work yet/);
    await expect(connectAs(issued)).rejects.toThrow(/Authorization Violation/);
    writeFileSync(join(servers.folder, 'nats-publishers.conf'), issued.manualStep.natsConfig);
    await servers.wipeNats();
    const send = sender(await kept(connectAs(issued)), issued.subjectPrefix);
    await eventually(() => send('crate.moved', '{}', { 'Nats-Msg-Id': 'after' }));
    await logged(api, 'crate.moved', 1);
    const { manualStep } = await ok(api.delete(`/publishers/${issued.id}`));
    expect(manualStep.instructions).toMatch(/still work/);
  });

  it('holds messages while PostgreSQL is away, and when full refuses new ones', async () => {
    const { api, send } = await newInlet();
    await servers.postgres.stop();
    try {
      for (let number = 0; number < 5; number++) await send('crate.moved', `{"number":${number}}`);
      await expect(send('crate.moved')).rejects.toMatchObject({
        api_error: { description: 'maximum messages exceeded' },
      });
    } finally {
      await servers.postgres.start();
    }
    const events = await logged(api, 'crate.moved', 5);
    expect(events.map(({ data }) => data.number).sort()).toEqual([0, 1, 2, 3, 4]);
    await deadLetters(api, 0);
  });

  it('is drained by another gateway, which learns of a new workspace by itself', async () => {
    const replica = await launch({
      program: process.execPath,
      args: [await builtBin(), 'serve', 'gateway', '--port', '0'],
      folder: playbus.folder,
      logFile: join(playbus.folder, 'replica.log'),
      environment: {
        PLAYBUS_DATABASE_URL: servers.databaseUrl,
        PLAYBUS_NATS_URL: servers.natsUrl,
        PLAYBUS_SECRET_KEY: readFileSync(join(playbus.dataFolder, 'secret-key'), 'utf8'),
      },
    });
    try {
      await eventually(() => replica.output().includes('has started'));
      const { api, id, connection, send } = await newInlet();
      const { consumers } = await connection.jetstreamManager();
      const info = () => consumers.info(`PLAYBUS_IN_${id}`, 'gateway');
      await eventually(async () => (await info()).num_waiting === 2);
      for (let count = 1; count <= 10; count++) {
        await send('crate.moved');
        await logged(api, 'crate.moved', count);
      }
    } finally {
      if (replica.isRunning()) process.kill(replica.pid);
      await replica.exited;
    }
  });

  it('logs a message without an id once, however often it is delivered', async () => {
    const { api, id, connection, send } = await newInlet();
    const stream = `PLAYBUS_IN_${id}`;
    const { consumers } = await connection.jetstreamManager();
    // No commit is this quick, so NATS delivers each message again and again meanwhile.
    await consumers.update(stream, 'gateway', { ack_wait: 1_000_000 });
    let sent = 0;
    await eventually(async () => {
      await send('crate.moved');
      await send('crate.broken', '{');
      sent++;
      const { delivered } = await eventually(async () => {
        const info = await consumers.info(stream, 'gateway');
        return info.ack_floor.stream_seq === sent * 2 && info;
      });
      return delivered.consumer_seq > delivered.stream_seq + 1;
    });
    await logged(api, 'crate.moved', sent);
    await deadLetters(api, sent);
  });
});
