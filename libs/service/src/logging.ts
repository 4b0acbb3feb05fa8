import type { LoggerService } from '@nestjs/common';
import { type Level, type Logger, pino } from 'pino';

/** Nest's notes on its own start-up, which say nothing to an operator. The bundle adds the `_`. */
const FRAMEWORK = /^_?(Nest|InstanceLoader|RoutesResolver|RouterExplorer)/;

/** Writes Nest's log calls to standard error, one JSON object a line. */
export class JsonLogger implements LoggerService {
  private readonly lines: Logger;

  constructor(level: string) {
    this.lines = pino(
      {
        level,
        base: { pid: process.pid },
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
      },
      pino.destination({ dest: 2, sync: true }),
    );
  }

  log(message: unknown, ...rest: unknown[]): void {
    this.write(FRAMEWORK.test(String(rest.at(-1))) ? 'debug' : 'info', message, rest);
  }

  warn(message: unknown, ...rest: unknown[]): void {
    this.write('warn', message, rest);
  }

  error(message: unknown, ...rest: unknown[]): void {
    this.write('error', message, rest);
  }

  /** Nest passes the logger's name last. */
  private write(level: Level, message: unknown, rest: unknown[]): void {
    const context = rest.at(-1);
    const detail = rest.length > 1 ? rest[0] : undefined;
    // Only these two: a database error also carries the values of its query.
    const { stack, message: text } =
      message instanceof Error ? message : { stack: undefined, message };
    this.lines[level]({ context, detail, stack }, String(text));
  }
}
