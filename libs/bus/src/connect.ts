import { readFileSync } from 'node:fs';
import { connect, type ConnectionOptions, credsAuthenticator, type NatsConnection } from 'nats';

const FILES = ['ca', 'cert', 'key', 'creds'];

/** The client itself ignores all of a URL but its host. */
function security({ protocol, username, password, searchParams }: URL): ConnectionOptions {
  const unknown = [...searchParams.keys()].find((name) => !FILES.includes(name));
  if (unknown) throw new Error(`Its URL takes ${FILES.join(', ')}, but not "${unknown}".`);
  const [ca, cert, key, creds] = FILES.map((name) => {
    const file = searchParams.get(name);
    return file ? readFileSync(file, 'utf8') : undefined;
  });
  const tls = protocol === 'tls:' || ca || cert ? { ca, cert, key } : undefined;
  if (creds) return { tls, authenticator: credsAuthenticator(Buffer.from(creds)) };
  const [user, pass] = [username, password].map(decodeURIComponent);
  return pass ? { tls, user, pass } : { tls, token: user || undefined };
}

/**
 * Connects to `nats://[user:password@ | token@]host:port`, or a comma-separated list of those, and
 * reconnects for ever. The first URL's credentials, and the files that its query names, serve all.
 */
export async function connectNats(urls: string, name: string): Promise<NatsConnection> {
  const servers = urls.split(',').map((url) => new URL(url.trim()));
  return connect({
    name,
    servers: servers.map(({ host }) => host),
    ...security(servers[0] as URL),
    maxReconnectAttempts: -1,
    // Or two refusals in a row, as from a node with stale settings, would close it for good.
    ignoreAuthErrorAbort: true,
    reconnectTimeWait: 250,
    pingInterval: 5000,
    noAsyncTraces: true,
  });
}

/** Whether a body fits in one message, with room to spare for what frames it. */
export function fitsMessage(connection: NatsConnection, body: string): boolean {
  const room = (connection.info?.max_payload ?? 0) - 1024;
  return body.length * 3 < room || Buffer.byteLength(body) < room;
}

export function toText(data: Uint8Array): string {
  return Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString();
}
