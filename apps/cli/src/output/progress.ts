import { warn } from './print';

const TERMINAL_MS = 100;
const LOG_MS = 5000;

/** One line on standard error that is written over; in a log, a new line now and then. */
export class Progress {
  private shownAt = Date.now();
  private drawn = false;

  constructor(private readonly silent?: boolean) {}

  show(text: string): void {
    const { isTTY } = process.stderr;
    if (this.silent || Date.now() - this.shownAt < (isTTY ? TERMINAL_MS : LOG_MS)) return;
    this.shownAt = Date.now();
    if (!isTTY) return warn(text);
    this.clear();
    process.stderr.write(text.slice(0, process.stderr.columns - 1));
    this.drawn = true;
  }

  clear(): void {
    if (!this.drawn) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(1);
    this.drawn = false;
  }
}
