import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseJson } from '@playbus/contracts';
import {
  type Answer,
  CHECKOUT,
  eventually,
  type Playbus,
  runCommand,
  scratchFolder,
  startMockServer,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';
import { builtBin, type CommandOptions, isolatedEnvironment } from './harness/command';
import { plantDeadLetter } from './harness/dead-letter';

/** Starts a command that stays up. */
function background(bin: string, args: string[], home: string) {
  const child = spawn(process.execPath, [bin, ...args], {
    env: isolatedEnvironment(home),
    cwd: home,
  });
  const closed = once(child, 'close');
  const printed = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (printed.stdout += chunk));
  child.stderr.on('data', (chunk) => (printed.stderr += chunk));
  return {
    printed,
    async until(text: string) {
      await eventually(() => printed.stdout.includes(text) || child.exitCode !== null);
      expect(printed).toMatchObject({ stdout: expect.stringContaining(text) });
    },
    stop: () => (child.kill(), closed),
  };
}

describe('against a local server', () => {
  let servers: TestServers;
  let playbus: Playbus;
  let workspace: string;

  const cli = (args: string[], options?: CommandOptions) =>
    playbus.cli([...args, '-w', workspace], options);

  async function output(...args: string[]): Promise<string> {
    const { stdout, ...rest } = await cli(args);
    expect(rest).toEqual({ code: 0, stderr: '' });
    return stdout;
  }

  const json = async (...args: string[]): Promise<Answer['body']> =>
    parseJson(await output(...args, '--json'));

  beforeAll(async () => {
    servers = await startServers();
    playbus = await startPlaybus({
      env: { PLAYBUS_DATABASE_URL: servers.databaseUrl, PLAYBUS_NATS_URL: servers.natsUrl },
    });
  });
  afterAll(async () => {
    await playbus?.stop();
    await servers?.stop();
  });
  beforeEach(async () => {
    workspace = `Läden 店 ${randomUUID()}`;
    await playbus.api.post('/workspaces', { name: workspace });
  });

  const api = async () =>
    playbus.api.withHeaders({ 'x-workspace-id': (await json('whoami')).workspace.id });
  const applyExamples = () => output('apply', join(CHECKOUT, 'examples'));

  it('follows an event to its run, and on to a session', async () => {
    await applyExamples();
    const order = '{"number":"B-7","customer":"Ilse","total":2400}';
    expect(await output('events', 'publish', 'order.paid', order, '--id', 'b7')).toBe(
      'Published b7.\n',
    );
    expect(await output('events', 'publish', 'order.paid', order, '--id', 'b7')).toMatch(/already/);
    const [waiting] = await eventually(async () => {
      const { runs } = await json(
        'run',
        'list',
        '--playbook',
        'Thank a customer',
        '--status',
        'waiting',
      );
      return runs.length > 0 && runs;
    });
    const [{ id }] = (await json('run', 'list', '--automation', 'reward a large order')).runs;
    expect(await output('run', 'watch', id)).toMatch(/points .*4800[^]*The run ended completed/);
    expect(await output('run', 'show', id)).toMatch(/Event +b7[^]*record .* completed/);
    expect(await output('events', 'why', 'b7')).toMatch(
      new RegExp(`Reward a large order +fired .*${id}`),
    );
    await output('run', 'cancel', waiting.id);
    expect(await cli(['run', 'watch', waiting.id])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^error: The run ended cancelled/),
    });
  });

  it('lists, describes and switches definitions', async () => {
    await applyExamples();
    const name = 'Reward a large order';
    expect(await output('automation', 'describe', name)).toMatch(
      /is_large +condition +yes → points/,
    );
    expect(await output('automation', 'disable', name)).toBe(`"${name}" is paused.\n`);
    expect(await output('automation', 'list', '--status', 'paused')).toMatch(
      /^NAME .*\nReward a large order +paused +1 +order\.paid +\S+\n$/,
    );
    expect((await json('automation', 'enable', name)).status).toBe('active');
    expect((await json('playbook', 'disable', 'Split a bill')).status).toBe('paused');
    expect((await json('playbook', 'activate', 'Split a bill')).status).toBe('active');
    expect(await output('playbook', 'list')).toMatch(/\nSplit a bill +active +1 +by hand/);
    expect(await output('playbook', 'describe', 'Split a bill')).toMatch(/total +number +required/);
    expect(await output('automation', 'schema')).toMatch(/\n +condition +\S/);
  });

  it('reads each --param as the type that the playbook declares', async () => {
    await applyExamples();
    const run = await json(
      'playbook',
      'run',
      'Split a bill',
      '--param',
      'total=180',
      '--params',
      '{"people":4}',
      '--watch',
    );
    expect(run.steps[0].output).toEqual({ result: 45 });
    expect(await cli(['playbook', 'run', 'Split a bill', '--param', 'totl=1'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Did you mean "total"?'),
    });
  });

  it('retries failed runs, singly and by filter', async () => {
    const mock = await startMockServer(() => ({ status: 400 }));
    try {
      const nodes = [{ id: 'call', type: 'fetch', data: { url: mock.url } }];
      const automation = {
        name: 'Ping / pong?',
        triggerType: 'manual',
        flowDefinition: { nodes, edges: [] },
      };
      await (await api()).post('/automations/create', automation);
      const ids: string[] = [];
      for (let made = 0; made < 2; made++) {
        const { code, stdout } = await cli([
          'automation',
          'trigger',
          automation.name,
          '--watch',
          '--json',
        ]);
        expect(code).toBe(1);
        ids.push(JSON.parse(stdout).id);
      }
      mock.answer(() => ({ body: {} }));
      await output('run', 'retry', ids[0]);
      expect(
        (await json('run', 'retry', '--automation', automation.name, '--since', '1h')).retried,
      ).toEqual([ids[1]]);
      for (const id of ids) expect((await json('run', 'watch', id)).status).toBe('completed');
    } finally {
      await mock.stop();
    }
  });

  it('publishes JSON Lines as people save them, and lists them across pages', async () => {
    const lines = Array.from({ length: 620 }, (_, index) => `{"id":"e${index}","type":"a.b"}`);
    writeFileSync(join(playbus.folder, 'events.jsonl'), `\uFEFF${lines.join('\r\n')}\r\n\r\n`);
    await output('events', 'publish', '--file', 'events.jsonl');
    const first = await json('events', 'list', '--limit', '600');
    const rest = await json('events', 'list', '--all', '--cursor', first.nextCursor);
    expect(new Set([...first.events, ...rest.events].map(({ id }) => id)).size).toBe(620);
    expect(await output('events', 'list')).toMatch(/\n50 of 620; /);
    const broken = await cli(['events', 'publish', '-f', '-'], {
      input: '{"type":"a.c"}\n\n{"type"',
    });
    expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining('line 3') });
    expect(await output('events', 'list', '--type', 'a.c')).toBe('No events.\n');
  });

  it('shows an event whose id is the name of a route', async () => {
    const events = ['stream', 'export'].map((id) => ({ id, type: 'a.b', data: { of: id } }));
    await (await api()).post('/events', events);
    for (const { id } of events)
      expect(await output('events', 'show', id)).toContain(`"of": "${id}"`);
  });

  it('tails the log, with big integers whole', async () => {
    await output('events', 'publish', 'door.opened', '--id', 'before');
    const args = ['events', 'tail', '--type', 'door.*', '--json', '-w', workspace];
    const tail = background(await builtBin(), args, playbus.folder);
    try {
      await tail.until('before');
      await output('events', 'publish', 'window.opened');
      await output('events', 'publish', 'door.shut', '{"badge":9007199254740993}');
      await tail.until('door.shut');
    } finally {
      await tail.stop();
    }
    expect(tail.printed.stdout.trim().split('\n').map(parseJson)).toMatchObject([
      { id: 'before' },
      { data: { badge: 9007199254740993n } },
    ]);
  });

  it("prints users' text as text", async () => {
    const text = 'a\u001b[2J\u009b\r\u202eb';
    await output('key', 'create', '--name', text, '--json');
    const printed = [
      await output('key', 'list'),
      await output('key', 'list', '--json'),
      (await cli(['run', 'show', text])).stderr,
    ];
    for (const shown of printed) expect(shown).toContain('a\\u001b[2J\\u009b\\r\\u202eb');
    expect(JSON.parse(printed[1]).keys[0].name).toBe(text);
  });

  it('manages workspaces, users and keys', async () => {
    workspace = (await json('workspace', 'create', 'Bakery')).name;
    await output('user', 'create', 'ilse', '--email', 'ilse@example.com');
    await output('user', 'set-role', 'ilse', 'developer');
    expect(await output('user', 'list')).toMatch(/ilse +ilse@example.com +developer +UTC/);
    const made = await cli(['key', 'create', '--user', 'ilse', '--scope', 'hub-protocol.read']);
    expect(made.stdout).toMatch(/^pbk_\S+\n$/);
    const asIlse = { env: { PLAYBUS_URL: `${playbus.url}/`, PLAYBUS_API_KEY: made.stdout } };
    expect((await cli(['workspace', 'list'], asIlse)).stdout).toMatch(/^NAME.*\nBakery .*\n$/);
    expect((await cli(['events', 'publish', 'a.b'], asIlse)).stderr).toContain('lacks the scope');
    await output('key', 'revoke', (await json('key', 'list')).keys[0].id);
    expect(await cli(['whoami'], asIlse)).toEqual({
      code: 1,
      stdout: '',
      stderr: 'error: This API key was revoked.\n',
    });
  });

  it('lists and retries dead letters', async () => {
    const id = await plantDeadLetter(await api(), servers.databaseUrl);
    expect(await output('dead-letters', 'list')).toMatch(
      /triggering +parcel\.lost +[0-9a-f-]{36} +Planted/,
    );
    expect(await json('dead-letters', 'retry', '--all')).toEqual({ queued: [id] });
    expect(await output('dead-letters', 'list')).toBe('No dead letters.\n');
  });

  it.each([
    [['automation', 'describe', 'Nothing'], 'There is no automation "Nothing"'],
    [['automation', 'describe', '..'], 'cannot be used as a name'],
    [['run', 'retry'], "Give either a run's id"],
    [['run', 'retry', '--automation', ''], 'cannot be used as a name'],
    [['run', 'list', '--since', 'lately'], 'since must be a date'],
    [['events', 'publish', 'a.b', '[1]'], 'must be a JSON object'],
    [['events', 'publish', '--file', 'absent.json'], 'absent.json'],
    [['dead-letters', 'retry'], 'Give either ids or --all'],
  ])('refuses %j in one line', async (args, message) => {
    const { code, stdout, stderr } = await cli(args);
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toContain(message);
  });

  it("gives a script the API's error", async () => {
    const { code, stdout } = await cli(['run', 'show', randomUUID(), '--json']);
    expect([code, JSON.parse(stdout).code]).toEqual([1, 'run_not_found']);
  });

  it("sends the operator's key to no other server, and says when that one is not Playbus", async () => {
    const mock = await startMockServer(() => ({ body: '<html>' }));
    const env = { PLAYBUS_URL: mock.url, PLAYBUS_API_KEY: 'other' };
    const keyless = await cli(['whoami'], { env: { PLAYBUS_URL: mock.url } });
    const keyed = await cli(['whoami'], { env });
    await mock.stop();
    expect(keyless.stderr).toContain('Set PLAYBUS_API_KEY');
    expect(keyed.stderr).toContain("is not one of Playbus's");
    expect(mock.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer other']);
  });
});

it('says so when no server is running', async () => {
  const home = scratchFolder();
  const options = { env: isolatedEnvironment(home), cwd: home };
  expect(await runCommand(process.execPath, [await builtBin(), 'run', 'list'], options)).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: No Playbus is running.*playbus up.*\n$/),
  });
});

it('shows a run with --demo, suggests commands that work, and keeps changes on a repeat', async () => {
  const home = scratchFolder();
  cpSync(dirname(await builtBin()), join(home, 'dist'), { recursive: true });
  cpSync(join(CHECKOUT, 'examples'), join(home, 'examples'), { recursive: true });
  const bin = join(home, 'dist', 'playbus.js');
  const shell = async (line: string) => {
    const result = await runCommand('sh', ['-c', line], {
      env: isolatedEnvironment(home),
      cwd: home,
    });
    expect(result).toMatchObject({ code: 0, stderr: '' });
    return result.stdout;
  };
  async function demo(meanwhile: (printed: string) => Promise<void>) {
    const up = background(bin, ['up', '--demo', '--port', '0'], home);
    try {
      await up.until('--watch');
      await meanwhile(up.printed.stdout);
      return /Run +(\S+)\n +Status +completed/.exec(up.printed.stdout)?.[1];
    } finally {
      await up.stop();
    }
  }

  const first = await demo(async (printed) => {
    expect(printed).toMatch(/points .* completed .*1280[^]*tell .* completed/);
    const suggested = printed.match(/node dist\/playbus\.js .*/g) ?? [];
    expect(suggested).toHaveLength(5);
    for (const line of suggested) await shell(line);
    await shell('node dist/playbus.js automation disable "Reward a large order" -w demo');
  });
  const second = await demo(async () => {
    expect(await shell('node dist/playbus.js automation list -w demo')).toMatch(
      /large order +paused +1 /,
    );
  });
  expect(first).toBeDefined();
  expect(second).toBe(first);
});
