import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, chownSync, copyFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { eventually, startPlaybus, startServers, type TestServers } from './harness';
import { applySteps, ended, launch } from './harness/flows';

let servers: TestServers;
let database: pg.Client;
let env: Record<string, string>;

const file = (name: string) => join(servers.folder, name);

function certify(name: string) {
  const subject = ['-subj', `/CN=${name}`, '-addext', 'subjectAltName=DNS:localhost'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'];
  const files = ['-keyout', file(`${name}.key`), '-out', file(`${name}.crt`)];
  execFileSync('openssl', ['req', '-x509', ...subject, ...key, ...files], { stdio: 'pipe' });
}

beforeAll(async () => {
  servers = await startServers();
  ['server', 'client'].forEach(certify);
  await Promise.all([servers.postgres.stop(), servers.nats.stop()]);
  const { uid, gid } = statSync(file('postgres/data'));
  for (const name of ['server.key', 'server.crt']) {
    copyFileSync(file(name), file(`postgres/data/${name}`));
    chownSync(file(`postgres/data/${name}`), uid, gid);
  }
  appendFileSync(file('postgres/data/postgresql.conf'), 'ssl = on\n');
  appendFileSync(
    file('nats.conf'),
    `tls { cert_file: "${file('server.crt')}", key_file: "${file('server.key')}",
       ca_file: "${file('client.crt')}", verify: true }`,
  );
  await Promise.all([servers.postgres.start(), servers.nats.start()]);
  database = new pg.Client(servers.databaseUrl);
  await database.connect();
  const byName = (url: string) => url.replace('127.0.0.1', 'localhost');
  const clientFiles = `cert=${file('client.crt')}&key=${file('client.key')}`;
  env = {
    PLAYBUS_SECRET_KEY: randomBytes(32).toString('hex'),
    PLAYBUS_ADMIN_KEY: randomBytes(32).toString('hex'),
    PLAYBUS_DATABASE_URL: `${byName(servers.databaseUrl)}?sslmode=verify-full&sslrootcert=${file('server.crt')}`,
    PLAYBUS_NATS_URL: `${byName(servers.natsUrl).replace('nats:', 'tls:')}?${clientFiles}&ca=${file('server.crt')}`,
  };
});
afterAll(async () => {
  await database.end();
  await servers.stop();
});

it('migrates once when replicas start together, and works over TLS to both servers', async () => {
  const replicas = await Promise.all([1, 2].map(() => startPlaybus({ env })));
  try {
    const [{ api }] = replicas;
    const run = await launch(api, await applySteps(api, [{ tool: 'create_task', title: 'Dock' }]));
    expect(await ended(api, run)).toMatchObject({ status: 'completed' });
    const plain = `SELECT application_name FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
      WHERE NOT ssl AND pid <> pg_backend_pid() AND backend_type = 'client backend'`;
    expect((await database.query(plain)).rows).toEqual([]);
    const twice = 'SELECT name FROM log.migrations GROUP BY name HAVING count(*) > 1';
    expect((await database.query(twice)).rows).toEqual([]);
    await eventually(async () => (await api.get('/readyz?alone')).status === 200);
  } finally {
    await Promise.all(replicas.map((replica) => replica.stop()));
  }
});

it.each([
  ['PLAYBUS_DATABASE_URL', /server\.crt$/, 'client.crt', 'certificate'],
  ['PLAYBUS_NATS_URL', /server\.crt$/, 'client.crt', 'certificate'],
  ['PLAYBUS_NATS_URL', /&ca=/, '&root=', 'not "root"'],
])('refuses to start when %s has %s as %s', async (setting, right, wrong, cause) => {
  const start = startPlaybus({ env: { ...env, [setting]: env[setting].replace(right, wrong) } });
  await expect(start).rejects.toThrow(new RegExp(`${setting}.*${cause}`));
});
