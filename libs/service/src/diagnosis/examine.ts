import { Bus, connectNats, Wire } from '@playbus/bus';
import {
  type Finding,
  found,
  findOverdueRuns,
  readVitals,
  Refusal,
  SERVICE_NAMES,
  type ServiceName,
} from '@playbus/contracts';
import { connectDatabase, Payloads } from '@playbus/event-store';
import { checkSecretKey } from '@playbus/vault';
import type { DataSource } from 'typeorm';
import { readBacklog } from '../monitoring/backlog';
import type { Settings } from '../settings';
import { reasonOf } from './reason';
import { judgeNats, readNats } from './nats';
import { judgePostgres, readPostgres } from './postgres';
import { judgeClocks, judgeDeadLetters, judgeLag, judgeRuns, judgeServices } from './work';

const ANSWER_PATIENCE_MS = 5000;

type MadeByUp = 'databaseUrl' | 'natsUrl' | 'secretKey';

/** A server whose URL is absent is left out. */
export type Examined = Omit<Settings, MadeByUp> & Partial<Pick<Settings, MadeByUp>>;

async function examineDatabase(database: DataSource, settings: Examined): Promise<Finding[]> {
  const facts = await readPostgres(database);
  const findings = judgePostgres(facts);
  if (!facts.used) return findings;
  const { secretKey, previousSecretKey } = settings;
  const wrong = secretKey
    ? await checkSecretKey(database, { secretKey, previousSecretKey })
    : 'There is no secret key, though Playbus has used this database.';
  const backlog = await readBacklog(database);
  return [
    ...findings,
    wrong
      ? found.fault('secret-key', wrong, 'Give every service the right key as PLAYBUS_SECRET_KEY.')
      : found.ok('secret-key', "The secret key opens the database's secrets."),
    ...judgeLag(backlog),
    judgeDeadLetters(backlog),
  ];
}

async function examineServices(bus: Bus): Promise<Finding[]> {
  const [runs, ...answers] = await Promise.all([
    bus.ask(findOverdueRuns, null, ANSWER_PATIENCE_MS).catch(() => undefined),
    ...SERVICE_NAMES.map(async (service) => {
      const asked = bus.ask(readVitals(service), null, ANSWER_PATIENCE_MS);
      const vitals = await asked.catch(() => undefined);
      return vitals && !(vitals instanceof Refusal) ? [{ service, ...vitals }] : [];
    }),
  ]);
  const heard = answers.flat();
  const isSilent = (name: ServiceName): boolean => !heard.some(({ service }) => service === name);
  return [
    judgeServices(SERVICE_NAMES.filter(isSilent)),
    ...(runs && !(runs instanceof Refusal) ? [judgeRuns(runs)] : []),
    ...(heard.length > 0 ? [judgeClocks(heard.map((one) => [one.service, one.skewMs]))] : []),
    ...heard.flatMap(({ findings }) => findings),
  ];
}

function unusable(check: string, server: string, setting: string, error: unknown): Finding {
  const remedy = `Start it, or correct the address, user and password in ${setting}.`;
  return found.fault(check, `${server} cannot be used: ${reasonOf(error)}.`, remedy);
}

/** Looks at PostgreSQL, NATS and the services, on connections of its own. It changes nothing. */
export async function examine(settings: Examined): Promise<Finding[]> {
  const { databaseUrl, natsUrl } = settings;
  const findings: Finding[] = [];
  let database: DataSource | undefined;
  try {
    if (databaseUrl) database = await connectDatabase(databaseUrl, 'doctor', []);
    if (database) findings.push(...(await examineDatabase(database, settings)));
  } catch (error) {
    findings.push(unusable('postgres', 'PostgreSQL', 'PLAYBUS_DATABASE_URL', error));
  }
  let nats: Awaited<ReturnType<typeof connectNats>> | undefined;
  try {
    if (natsUrl) nats = await connectNats(natsUrl, 'playbus-doctor');
    if (nats) findings.push(...judgeNats(await readNats(nats)));
    if (nats && database)
      findings.push(
        ...(await examineServices(new Bus(nats, new Wire(nats, new Payloads(database))))),
      );
  } catch (error) {
    findings.push(unusable('nats', 'NATS', 'PLAYBUS_NATS_URL', error));
  }
  await Promise.allSettled([nats?.close(), database?.destroy()]);
  return findings;
}
