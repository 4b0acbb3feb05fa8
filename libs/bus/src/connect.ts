import { connect, type NatsConnection } from 'nats';

/**
 * Connects to `nats://[user:password@ | token@]host:port`, or a comma-separated list of those,
 * and reconnects for ever. The client itself ignores credentials in a URL.
 */
export function connectNats(urls: string, name: string): Promise<NatsConnection> {
  const servers = urls.split(',').map((url) => new URL(url.trim()));
  const user = decodeURIComponent(servers[0]?.username ?? '');
  const pass = decodeURIComponent(servers[0]?.password ?? '');
  return connect({
    name,
    servers: servers.map(({ host }) => host),
    ...(pass ? { user, pass } : { token: user || undefined }),
    tls: servers[0]?.protocol === 'tls:' ? {} : undefined,
    maxReconnectAttempts: -1,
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
