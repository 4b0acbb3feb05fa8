import { Unavailable } from '@playbus/contracts';

export const UNIQUE_VIOLATION = '23505';
export const FOREIGN_KEY_VIOLATION = '23503';
export const DEADLOCK = '40P01';

// SQLSTATE: connection lost, out of resources, shutting down, I/O error, read-only after a failover.
const OUTAGE_CODE = /^(08|53|57P|58|25006|E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_AGAIN))/;
// The driver gives these no code.
const OUTAGE_MESSAGE =
  /^(Connection terminated|timeout exceeded when|Query read timeout|Client .* not queryable)/;

export function errorCode(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code ?? '');
}

/** Whether the work failed because something is out of reach, not because of what it held. */
export function isOutage(error: unknown): boolean {
  return (
    error instanceof Unavailable ||
    OUTAGE_CODE.test(errorCode(error)) ||
    OUTAGE_MESSAGE.test((error as Error | undefined)?.message ?? '')
  );
}
