import { stringifyJson } from '@playbus/contracts';
import pg from 'pg';
import type { Api } from '../harness/api';
import { eventually } from '../harness/eventually';
import { ok } from '../harness/flows';
import { type MockServer, startMockServer } from '../harness/mock-server';
import { type MailServer, startMailServer } from '../harness/smtp-server';
import { SUBSCRIBER_PATH } from './scene';

/** The outside world of a scene. */
export interface Stage {
  mock: MockServer;
  mail: MailServer;
  env: Record<string, string>;
  stop(): Promise<unknown>;
}

export async function startStage(): Promise<Stage> {
  const mock = await startMockServer(({ path }) => ({
    status: path === SUBSCRIBER_PATH ? 500 : 200,
  }));
  const mail = await startMailServer();
  const env = { PLAYBUS_SMTP_URL: mail.url, PLAYBUS_MAIL_FROM: 'office@harbour.test' };
  return { mock, mail, env, stop: () => Promise.all([mock.stop(), mail.stop()]) };
}

/** The answer of each route, once two rounds in a row agree. */
export function readAll(api: Api, reads: string[]): Promise<Record<string, unknown>> {
  let before = '';
  return eventually(async () => {
    const bodies = await Promise.all(reads.map((path) => ok(api.get(path))));
    const [earlier, now] = [before, (before = stringifyJson(bodies))];
    return earlier === now && Object.fromEntries(reads.map((path, index) => [path, bodies[index]]));
  });
}

/** Makes pending webhook deliveries due. They go by PostgreSQL's clock, which no test can move. */
export async function hurryWebhooks(databaseUrl: string): Promise<void> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await client
    .query("UPDATE notifications.webhook_deliveries SET due_at = now() WHERE status = 'pending'")
    .finally(() => client.end());
}
