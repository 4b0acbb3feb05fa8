import { PlaybusError } from '@playbus/client';

export const FIRST_POLL_MS = 50;
export const SLOWEST_POLL_MS = 1000;

/** The pause after this one, while nothing changes. */
export function longerPause(pause: number): number {
  return Math.min(pause * 2, SLOWEST_POLL_MS);
}

/** Whether Playbus, or a service of it, may answer later. */
export function isAway(error: unknown): boolean {
  if (!(error instanceof PlaybusError)) return false;
  return error.code === 'unreachable' || [502, 503, 504].includes(error.status ?? 0);
}
