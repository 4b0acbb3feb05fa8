import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writePrivateFile } from '@playbus/local-servers';
import { eventually } from './eventually';
import { RUN_FOLDER } from './scratch';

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

/** The path of the `playbus` bin. The first test of a run to ask builds it, and the others wait. */
export async function builtBin(): Promise<string> {
  const folder = join(RUN_FOLDER, 'dist');
  const outcome = join(folder, 'build-errors');
  if (mkdirSync(folder, { recursive: true })) {
    const script = join(CHECKOUT, 'tools', 'build.mjs');
    const { code, stderr } = await runCommand(process.execPath, [script, folder]);
    writePrivateFile(outcome, code === 0 ? '' : `The build failed:\n${stderr}`);
  }
  await eventually(() => existsSync(outcome));
  const errors = readFileSync(outcome, 'utf8');
  if (errors) throw new Error(errors);
  return join(folder, 'playbus.js');
}
