import { setTimeout as sleep } from 'node:timers/promises';
import { stringifyJson } from '@playbus/contracts';

/** With the three seconds that the servers may take, a shutdown is over within eight. */
const SERVICES_STOP_MS = 4500;

/** A line in the shape of the services' own logs. */
export function logLine(message: string): void {
  if (['error', 'silent'].includes(process.env.PLAYBUS_LOG_LEVEL?.trim() ?? '')) return;
  const time = new Date().toISOString();
  const line = { level: 'warn', time, pid: process.pid, context: 'launcher', msg: message };
  process.stderr.write(`${stringifyJson(line)}\n`);
}

/** Gives services a while to finish. Whatever they leave is in the log, and resumes at the next start. */
export async function stopInTime(stopping: Promise<unknown>): Promise<void> {
  const late = await Promise.race([stopping.then(() => false), sleep(SERVICES_STOP_MS, true)]);
  if (late) logLine('Stopping with work in hand. It resumes at the next start.');
}

/** Registers something to undo at the end. The latest is undone first. */
export type AtEnd = (undo: () => void | Promise<void>) => void;

/** Runs `start`, stays up until a signal, undoes what was started, and ends the process. */
export async function runUntilSignal(start: (atEnd: AtEnd) => Promise<void>): Promise<never> {
  const undos: Parameters<AtEnd>[0][] = [];
  const signalled = new Promise<void>((resolve) => {
    // Not `once`: under npm, Ctrl-C arrives twice.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => resolve());
  });
  try {
    await Promise.race([start((undo) => undos.push(undo)), signalled]);
    await signalled;
  } finally {
    for (let undo = undos.pop(); undo; undo = undos.pop()) {
      try {
        await undo();
      } catch (error) {
        logLine(`While stopping: ${(error as Error).message}`);
      }
    }
  }
  process.exit(0);
}
