import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { oncePerRun } from './once-per-run';

export const CHECKOUT = join(__dirname, '..', '..');

export type Environment = Record<string, string>;

export interface CommandOptions {
  env?: Environment;
  cwd?: string;
  /** Its standard input. */
  input?: string;
}

export interface CommandResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** None of the developer's own settings or running servers, but their downloaded binaries. */
export function isolatedEnvironment(home: string): Environment {
  const { PATH = '', PLAYBUS_CACHE_DIR = '', XDG_CACHE_HOME } = process.env;
  return {
    PATH,
    HOME: home,
    PLAYBUS_CACHE_DIR,
    XDG_CACHE_HOME: XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  };
}

/** Runs a program to its end. */
export async function runCommand(
  program: string,
  args: string[],
  { env, cwd, input }: CommandOptions = {},
): Promise<CommandResult> {
  const child = spawn(program, args, { env, cwd });
  // A command may end without reading its input.
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code: child.exitCode, stdout, stderr };
}

export async function runOrThrow(program: string, args: string[]): Promise<void> {
  const { code, stderr } = await runCommand(program, args);
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stderr}`);
}

/** The path of this run's `playbus` bin. */
export async function builtBin(): Promise<string> {
  const built = await oncePerRun('dist', async (folder) => {
    await runOrThrow(process.execPath, [join(CHECKOUT, 'tools', 'build.mjs'), folder]);
    for (const entry of ['playbus.js', 'service-thread.js']) {
      renameSync(join(folder, entry), join(folder, `real-${entry}`));
      copyFileSync(join(__dirname, 'caching-bin.cjs'), join(folder, entry));
    }
  });
  return join(built, 'playbus.js');
}
