import { fork } from 'node:child_process';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { Field, Mentions } from '@playbus/answers';
import { Unavailable } from '@playbus/contracts';

export interface Extraction {
  bytes: Uint8Array;
  fields: Record<string, Field>;
}

/** `text` is left out when it is too long for a model. */
export type Extracted = { mentions: Mentions; text?: string } | { problem: string };

const TIMEOUT_MS = 10_000;
const MAX_QUEUED = 4;
const AT_ONCE = 2;

function inOwnProcess(extraction: Extraction): Promise<Extracted> {
  return new Promise((resolve, reject) => {
    // It gets none of the service's settings, and so none of its keys.
    const child = fork(join(__dirname, 'documents.js'), {
      env: {},
      execArgv: ['--disallow-code-generation-from-strings'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    child.on('error', reject).once('message', (extracted) => {
      resolve(extracted as Extracted);
      child.kill('SIGKILL');
    });
    child.once('exit', (_code, signal) => {
      const why = signal ? 'takes too much time or memory to read' : 'could not be read';
      resolve({ problem: `The file ${why}. Send a simpler one, or type its fields.` });
    });
    child.send(extraction);
  });
}

/** Opens uploaded files outside the service, a few at a time, within limits of time and memory. */
@Injectable()
export class DocumentFiles {
  private readonly lanes = Array.from({ length: AT_ONCE }, () => ({
    length: 0,
    last: Promise.resolve() as Promise<unknown>,
  }));

  async extract(extraction: Extraction): Promise<Extracted> {
    const lane = this.lanes.reduce((one, other) => (other.length < one.length ? other : one));
    if (lane.length >= MAX_QUEUED) throw new Unavailable('Too many files are being read just now.');
    lane.length++;
    const extracted = lane.last.then(() => inOwnProcess(extraction)).finally(() => lane.length--);
    lane.last = extracted.catch(() => undefined);
    return extracted;
  }
}
