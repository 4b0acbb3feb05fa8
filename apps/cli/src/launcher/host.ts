import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type MessagePort, Worker } from 'node:worker_threads';
import type { PublisherLogin, ServiceName } from '@playbus/contracts';
import type { StartOptions } from '@playbus/service';
import { type AtEnd, stopInTime } from './lifetime';

/**
 * Twice V8's largest default, which only a new thread can be given from inside. A collection
 * copies every run in flight, so half as many of them is a tenth more runs.
 */
const YOUNG_HEAP_MB = 96;

interface Hosting extends StartOptions {
  services: readonly ServiceName[];
  /** The one that listens, and gets the options. */
  front: ServiceName;
  environment: NodeJS.ProcessEnv;
}

export interface Assignment extends Omit<Hosting, 'admitPublishers'> {
  admits: boolean;
}

/** What the services' thread tells the launcher. The one message that goes the other way stops it. */
export type Report =
  | { type: 'started' | 'stopped'; url?: string; failure?: string }
  | { type: 'admit'; logins: PublisherLogin[]; reply: MessagePort };

function outcome(thread: Worker, type: 'started' | 'stopped'): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    thread.on('message', (report: Report) => {
      if (report.type !== type) return;
      if (report.failure === undefined) resolve(report.url);
      else reject(new Error(report.failure));
    });
  });
}

/**
 * Starts services in this process, and returns the URL of the one that listens. An exception that
 * they do not catch ends the process.
 */
export function hostServices(hosting: Hosting, atEnd: AtEnd): Promise<string | undefined> {
  const { admitPublishers, ...terms } = hosting;
  // Left alone, V8 lets the heap grow to four times what is alive: 170 MiB more under load.
  setFlagsFromString('--heap-growing-percent=100');
  const thread = new Worker(join(__dirname, 'service-thread.js'), {
    workerData: { ...terms, admits: Boolean(admitPublishers) } satisfies Assignment,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  // There, `process.exit` ends only the thread.
  thread.on('exit', (code) => process.exit(code || 1));
  thread.on('message', (report: Report) => {
    if (report.type !== 'admit') return;
    const answer = (failure: unknown): void => report.reply.postMessage(failure);
    void admitPublishers?.(report.logins).then(answer, answer);
  });
  atEnd(async () => {
    thread.postMessage('stop');
    await stopInTime(outcome(thread, 'stopped'));
  });
  return outcome(thread, 'started');
}
