import { buffer } from 'node:stream/consumers';
import { PlaybusError } from '@playbus/client';

/** From a hidden prompt or standard input: an argument would stay in the shell's history. */
export function readSecretInput(message: string): Promise<string> {
  return process.stdin.isTTY ? promptedValue(message) : pipedValue();
}

async function promptedValue(message: string): Promise<string> {
  const { password } = await import('@clack/prompts');
  const value = await password({ message, output: process.stderr });
  if (typeof value !== 'string') throw new PlaybusError('cancelled', 'Nothing was changed.');
  return value;
}

/** The byte order mark and the last line break come from an editor or from `echo`. */
async function pipedValue(): Promise<string> {
  const bytes = await buffer(process.stdin);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/[\r\n]+$/, '');
  } catch {
    throw new PlaybusError('invalid_argument', 'The value on standard input is not UTF-8 text.');
  }
}
