import { PlaybusClient, PlaybusError } from '@playbus/client';
import { findLocalServer } from '../launcher/local-server';
import { setting } from '../launcher/setting';

export interface ConnectionOptions {
  workspace?: string;
  data?: string;
}

/** Connects to `--data`'s server, else to `PLAYBUS_URL`, else to the local `playbus up`. */
export function connect({ workspace, data }: ConnectionOptions): PlaybusClient {
  const givenUrl = data === undefined ? setting('PLAYBUS_URL')?.replace(/\/+$/, '') : undefined;
  const givenKey = setting('PLAYBUS_API_KEY');
  const local = givenUrl && givenKey ? undefined : findLocalServer(data);
  const url = givenUrl ?? local?.url;
  if (!url) {
    throw new PlaybusError(
      'unreachable',
      data === undefined
        ? 'No Playbus is running here. Start one with "playbus up", or set PLAYBUS_URL and PLAYBUS_API_KEY.'
        : `No Playbus is running on the data folder "${data}". Start one with "playbus up --data ${data}".`,
    );
  }
  if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
    throw misconfigured('PLAYBUS_URL must be an address such as http://127.0.0.1:4780.');
  }
  // The local operator's key goes to no other server.
  const key = givenKey ?? (url === local?.url ? local.key : undefined);
  if (!key) throw misconfigured(`Set PLAYBUS_API_KEY to a key of the Playbus at ${url}.`);
  // `fetch` would refuse it with a message that quotes it.
  if (!/^[!-~]+$/.test(key))
    throw misconfigured('PLAYBUS_API_KEY holds a character that no key has.');
  return new PlaybusClient({ url, key, workspace: workspace ?? setting('PLAYBUS_WORKSPACE') });
}

function misconfigured(message: string): PlaybusError {
  return new PlaybusError('invalid_setting', message);
}
