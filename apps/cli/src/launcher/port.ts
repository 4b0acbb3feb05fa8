import { once } from 'node:events';
import { createServer } from 'node:net';
import { InvalidArgumentError } from 'commander';

export const GATEWAY_PORT = 4780;

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

/** Fails before any service has started, and so before any has taken on work. */
export async function checkPort(host: string, port: number): Promise<void> {
  const probe = createServer().listen(port, host);
  try {
    await once(probe, 'listening');
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(
      code === 'EADDRINUSE'
        ? `Port ${port} is in use on ${host}. Choose another with --port.`
        : `Cannot listen on ${host} (PLAYBUS_HOST), port ${port}: ${message}`,
      { cause },
    );
  }
  await once(probe.close(), 'close');
}
