import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, launch, type Launched, reasonIn } from './launch';
import { RecordedProcess } from './recorded-process';

export const LOOPBACK = '127.0.0.1';

/** Tells the operator of something slow or unusual. */
export type Notify = (message: string) => void;

export interface ServerPlan {
  name: string;
  /** Where its process is noted. */
  processFile: string;
  /** What it logs once it takes connections. */
  readyLine: string;
  /** The port to try first, and what to do with the one that it got. */
  keptPort?: { port?: number; keep(port: number): void };
  command(port: number): Command;
  url(port: number): string;
  /** Clears up after a process of ours that has ended. */
  clearUpAfter?(pid: number): void;
}

/** Failures that pass: a port taken meanwhile, or a killed server's workers still leaving. */
const PASSING_FAILURE = /address already in use|shared memory block .* is still in use/i;
const PASSING_FAILURE_MS = 15_000;
const MAX_RESTART_PAUSE_MS = 5000;

async function freePort(wanted = 0): Promise<number> {
  const probe = createServer().listen(wanted, LOOPBACK);
  try {
    await once(probe, 'listening');
  } catch (error) {
    if (wanted === 0) throw error;
    return freePort();
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A server that is kept running, on one port, from `start` until `stop`. */
export class Server {
  private readonly recorded: RecordedProcess;
  private port?: number;
  private current?: Launched;
  private wanted = new AbortController();
  private keeping?: Promise<void>;

  constructor(
    private readonly plan: ServerPlan,
    private readonly notify: Notify,
  ) {
    this.recorded = new RecordedProcess(plan.processFile);
  }

  get url(): string {
    return this.plan.url(this.port ?? 0);
  }

  get pid(): number | undefined {
    return this.current?.isRunning() ? this.current.pid : undefined;
  }

  /** Resolves once it takes connections. */
  async start(): Promise<void> {
    if (this.keeping) return;
    this.wanted = new AbortController();
    await this.run();
    this.keeping = this.keepRunning(this.wanted.signal);
  }

  async stop(): Promise<void> {
    this.wanted.abort();
    await this.recorded.end();
    await this.keeping;
    await this.current?.exited;
    this.keeping = undefined;
  }

  /**
   * Has it read its configuration again, and waits for `doneLine` in its log. One that is not
   * running reads it when it starts.
   */
  async reload(doneLine: string, failedLine: string): Promise<void> {
    const running = this.current;
    if (!running?.isRunning()) return;
    const before = running.output().length;
    const deadline = Date.now() + PASSING_FAILURE_MS;
    process.kill(running.pid, 'SIGHUP');
    while (running.isRunning()) {
      const output = running.output().slice(before);
      if (output.includes(doneLine)) return;
      if (output.includes(failedLine) || Date.now() > deadline)
        throw new Error(`${this.plan.name} did not reload: ${reasonIn(output)}`);
      await sleep(10);
    }
  }

  private async run(): Promise<void> {
    const deadline = Date.now() + PASSING_FAILURE_MS;
    for (;;) {
      const previous = await this.recorded.end();
      if (previous) this.plan.clearUpAfter?.(previous);
      const port = this.port ?? (await freePort(this.plan.keptPort?.port));
      const command = this.plan.command(port);
      this.wanted.signal.throwIfAborted();
      const launched = await launch({ ...command, patient: true });
      this.current = launched;
      this.recorded.record(launched.pid);
      // No time limit: recovery after a crash takes as long as the log to replay is long.
      while (launched.isRunning() && !launched.output().includes(this.plan.readyLine)) {
        await sleep(10);
      }
      if (launched.isRunning()) {
        if (this.port === undefined) this.plan.keptPort?.keep(port);
        this.port = port;
        return;
      }
      const output = launched.output();
      if (!PASSING_FAILURE.test(output) || Date.now() > deadline) {
        throw new Error(
          `${this.plan.name} did not start: ${reasonIn(output)} (see ${command.logFile})`,
        );
      }
      await sleep(100);
    }
  }

  private async keepRunning(signal: AbortSignal): Promise<void> {
    let pauseMs = 0;
    for (;;) {
      await this.current?.exited;
      await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      this.notify(`${this.plan.name} has stopped. Starting it again.`);
      try {
        await this.run();
        pauseMs = 0;
      } catch (error) {
        if (!signal.aborted) this.notify((error as Error).message);
        pauseMs = Math.min(pauseMs * 2 + 100, MAX_RESTART_PAUSE_MS);
      }
    }
  }
}
