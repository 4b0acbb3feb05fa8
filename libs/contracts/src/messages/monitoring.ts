import { defineRequest, type RequestType, type ServiceName } from '../request';

/** One thing that `playbus doctor` has looked at. */
export interface Finding {
  /** Stable, such as `postgres.durability`. */
  check: string;
  /** A `note` is about what is optional and not set up. Only a `fault` fails the command. */
  status: 'ok' | 'note' | 'warning' | 'fault';
  message: string;
  /** How to mend it. */
  remedy?: string;
}

function advice(
  status: Finding['status'],
): (check: string, message: string, remedy: string) => Finding {
  return (check, message, remedy) => ({ check, status, message, remedy });
}

export const found = {
  ok: (check: string, message: string): Finding => ({ check, status: 'ok', message }),
  note: advice('note'),
  warning: advice('warning'),
  fault: advice('fault'),
};

export interface Vitals {
  /** How far the service's clock is ahead of PostgreSQL's, at the least. Negative if behind. */
  skewMs: number;
  /** About the settings that only this service needs. */
  findings: Finding[];
}

export function readVitals(service: ServiceName): RequestType<null, Vitals> {
  return defineRequest(service, 'vitals');
}

export interface OverdueRuns {
  count: number;
  /** A few of them. */
  ids: string[];
}

/** Runs that should have gone on over a minute ago: nobody has taken them up, or that has failed. */
export const findOverdueRuns = defineRequest<null, OverdueRuns>('execution', 'runs.overdue');
