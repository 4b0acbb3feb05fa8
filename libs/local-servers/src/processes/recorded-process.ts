import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { markOf, runningProcess } from './identity';

/** PostgreSQL and nats-server both shut down cleanly on SIGINT, and at once on SIGQUIT. */
const ESCALATION: [NodeJS.Signals, number][] = [
  ['SIGINT', 2000],
  ['SIGQUIT', 500],
  ['SIGKILL', 5000],
];

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** A server's process as noted in its data folder, whether this start made it or an earlier one. */
export class RecordedProcess {
  constructor(private readonly file: string) {}

  record(pid: number): void {
    writeFileSync(this.file, markOf(pid, dirname(this.file)) ?? '');
  }

  /** Ends the process if it is still the one that was noted. Returns the id that it had. */
  async end(): Promise<number | undefined> {
    if (!existsSync(this.file)) return undefined;
    const mark = readFileSync(this.file, 'utf8');
    const running = (): number | undefined => runningProcess(mark, dirname(this.file));
    for (const [name, patienceMs] of ESCALATION) {
      const pid = running();
      if (pid === undefined) break;
      signal(pid, name);
      const deadline = Date.now() + patienceMs;
      while (running() && Date.now() < deadline) await sleep(5);
    }
    return Number.parseInt(mark, 10) || undefined;
  }
}
