// The thread in which the services run. `hostServices` starts it.
import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { PublisherLogin, ServiceName } from '@playbus/contracts';
import type { RunningService } from '@playbus/service';
import type { Assignment, Report } from './host';
import { readSettings, SERVICES } from './hosted-services';
import { checkPort } from './port';

/** First no new work comes in, then the runs wind down, and last go the services that they ask. */
const STOP_TURN: Partial<Record<ServiceName, number>> = { gateway: 0, execution: 1, triggering: 1 };
const LAST_TURN = 2;

const launcher = parentPort as MessagePort;
const running = new Map<ServiceName, RunningService>();

function report(message: Report, ...handed: MessagePort[]): void {
  launcher.postMessage(message, handed);
}

async function askToAdmit(logins: PublisherLogin[]): Promise<void> {
  const { port1: answers, port2: reply } = new MessageChannel();
  report({ type: 'admit', logins, reply }, reply);
  const [failure] = (await once(answers, 'message')) as [Error | undefined];
  answers.close();
  if (failure) throw failure;
}

async function start(assignment: Assignment): Promise<string | undefined> {
  const { services, front, port, admits, environment } = assignment;
  const settings = readSettings(environment);
  if (port !== undefined) await checkPort(settings.host, port);
  // A reload of NATS refuses a service that is just connecting. A restored folder needs one at once.
  const admit = async (logins: PublisherLogin[]): Promise<void> => {
    await Promise.allSettled(starts);
    await askToAdmit(logins);
  };
  const options = { port, admitPublishers: admits ? admit : undefined };
  const starts = services.map(async (name) => {
    const service = await SERVICES[name]();
    running.set(name, await service.start(settings, name === front ? options : {}));
  });
  await Promise.all(starts);
  return running.get(front)?.url;
}

async function stop(): Promise<void> {
  for (let turn = 0; turn <= LAST_TURN; turn++) {
    const due = [...running].filter(([name]) => (STOP_TURN[name] ?? LAST_TURN) === turn);
    await Promise.all(due.map(([, service]) => service.stop()));
  }
}

launcher.on('message', () =>
  stop().then(
    () => report({ type: 'stopped' }),
    (error: Error) => report({ type: 'stopped', failure: error.message }),
  ),
);
start(workerData as Assignment).then(
  (url) => report({ type: 'started', url }),
  (error: Error) => report({ type: 'started', failure: error.message }),
);
