import { setFlagsFromString } from 'node:v8';
import type { ServiceName } from '@playbus/contracts';
import type { RunningService, StartOptions } from '@playbus/service';
import { type AtEnd, stopInTime } from './lifetime';
import { checkPort } from './port';

/** First no new work comes in, then the runs wind down, and last go the services that they ask. */
const STOP_TURN: Partial<Record<ServiceName, number>> = { gateway: 0, execution: 1, triggering: 1 };
const LAST_TURN = 2;

async function stopInTurn(running: Map<ServiceName, RunningService>): Promise<void> {
  for (let turn = 0; turn <= LAST_TURN; turn++) {
    const due = [...running].filter(([name]) => (STOP_TURN[name] ?? LAST_TURN) === turn);
    await Promise.all(due.map(([, service]) => service.stop()));
  }
}

interface Hosting extends StartOptions {
  services: readonly ServiceName[];
  /** The one that listens, and gets the options. */
  front: ServiceName;
  environment: NodeJS.ProcessEnv;
}

/** Starts services in this process, and returns the URL of the one that listens. */
export async function hostServices(hosting: Hosting, atEnd: AtEnd): Promise<string | undefined> {
  const { services, front, port, admitPublishers, environment } = hosting;
  // Left alone, V8 lets the heap grow to four times what is alive: 170 MiB more under load.
  setFlagsFromString('--heap-growing-percent=100');
  const { readSettings, SERVICES } = await import('./hosted-services');
  const settings = readSettings(environment);
  if (port !== undefined) await checkPort(settings.host, port);
  const running = new Map<ServiceName, RunningService>();
  atEnd(() => stopInTime(stopInTurn(running)));
  // A reload of NATS refuses a service that is just connecting. A restored folder needs one at once.
  const admit: Hosting['admitPublishers'] =
    admitPublishers &&
    (async (logins): Promise<void> => {
      await Promise.allSettled(starts);
      await admitPublishers(logins);
    });
  const starts = services.map(async (name) => {
    const { start } = await SERVICES[name]();
    running.set(
      name,
      await start(settings, name === front ? { port, admitPublishers: admit } : {}),
    );
  });
  await Promise.all(starts);
  return running.get(front)?.url;
}
