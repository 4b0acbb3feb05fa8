import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from './eventually';
import type { Playbus } from './playbus';

/** Moves the clock of a `playbus up` that was started with `env`. The product has no such seam. */
export class TestClock {
  readonly env: Record<string, string>;
  private readonly file: string;
  private ahead: number;

  /** With `start`, the clock of each process that is started begins there. */
  constructor(folder: string, start?: number) {
    this.ahead = start === undefined ? 0 : start - Date.now();
    this.file = join(folder, 'clock');
    const preload = JSON.stringify(join(__dirname, 'clock-preload.cjs'));
    this.env = { NODE_OPTIONS: `--require ${preload}`, TEST_CLOCK: this.file };
    if (start !== undefined) this.env.TEST_CLOCK_START = String(start);
  }

  now(): number {
    return Date.now() + this.ahead;
  }

  async jumpTo(playbus: Playbus, instant: number): Promise<void> {
    this.ahead = instant - Date.now();
    writeFileSync(this.file, String(this.ahead));
    for (const { pid } of playbus.processes.values()) process.kill(pid, 'SIGUSR2');
    await eventually(() => !existsSync(this.file));
  }
}
