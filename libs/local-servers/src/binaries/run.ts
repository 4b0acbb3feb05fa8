import { execFile, type ExecFileOptions } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program to its end, and returns its output. A failure's message is one line. */
export async function run(
  program: string,
  args: string[],
  options: ExecFileOptions = {},
): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(program, args, {
      timeout: 10 * 60_000,
      maxBuffer: 64 * 1024 * 1024,
      env: { ...process.env, LC_ALL: 'C' },
      ...options,
    });
    return stdout.toString();
  } catch (cause) {
    const lastLine = (cause as Error).message.trim().split('\n').at(-1);
    throw new Error(`${program}: ${lastLine}`, { cause });
  }
}
