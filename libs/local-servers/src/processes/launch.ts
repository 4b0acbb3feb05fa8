import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, renameSync, statSync } from 'node:fs';
import type { Writable } from 'node:stream';

export interface Account {
  uid: number;
  gid: number;
}

export interface Command {
  program: string;
  args: string[];
  /** Its working folder, which it also inherits as descriptor 3. */
  folder: string;
  logFile: string;
  environment?: Record<string, string>;
  account?: Account;
  /** When it wakes, it lets whatever is running finish its turn. */
  patient?: boolean;
}

export interface Launched {
  pid: number;
  /** Resolves to the exit code, or to null after a signal. */
  exited: Promise<number | null>;
  isRunning(): boolean;
  /** What it has logged so far. */
  output(): string;
}

const MAX_LOG_BYTES = 10 * 1024 * 1024;

// A server gets a session of its own, so that Ctrl-C reaches us alone and it outlives the services
// that use it. So that it does not outlive us, a watcher holds the far end of a pipe, and stops the
// server if that closes without a word.
const TETHER = '( (read -r word <&4 || kill -INT $$) & ); exec "$@" 4<&-';

// Otherwise Linux often takes the services' thread off its core for each statement that it sends,
// which costs a twentieth of the runs. The server's share of the processor stays the same.
const BE_PATIENT = 'chrt --batch --pid 0 $$ 2>/dev/null; ';

function sizeAfterRotating(logFile: string): number {
  const size = statSync(logFile, { throwIfNoEntry: false })?.size ?? 0;
  if (size < MAX_LOG_BYTES) return size;
  renameSync(logFile, `${logFile}.old`);
  return 0;
}

/** Starts a child process that ends when this process does, and sees none of its settings. */
export async function launch(command: Command): Promise<Launched> {
  const { program, args, folder, logFile, environment, account, patient } = command;
  const script = (patient ? BE_PATIENT : '') + TETHER;
  const logStart = sizeAfterRotating(logFile);
  const log = openSync(logFile, 'a', 0o600);
  const descriptor = openSync(folder, 'r');
  const child = spawn('/bin/sh', ['-c', script, 'playbus-tether', program, ...args], {
    cwd: folder,
    detached: true,
    stdio: ['ignore', log, log, descriptor, 'pipe'],
    env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', ...environment },
    ...account,
  });
  closeSync(log);
  closeSync(descriptor);
  const { pid } = child;
  if (pid === undefined) return new Promise((_, reject) => child.once('error', reject));
  const tether = child.stdio[4] as Writable;
  // The watcher is already gone when everything was killed at once.
  tether.on('error', () => undefined);
  child.once('exit', () => tether.end('\n', () => tether.destroy()));
  return {
    pid,
    exited: new Promise((resolve) => child.once('exit', resolve)),
    isRunning: () => child.exitCode === null && child.signalCode === null,
    output: () => readFileSync(logFile).subarray(logStart).toString(),
  };
}

/** The line of a failed command's output that best says why. */
export function reasonIn(output: string): string {
  const lines = output.trim().split('\n');
  return lines.findLast((line) => /FATAL|PANIC|FTL|error/.test(line)) ?? lines.at(-1) ?? '';
}
