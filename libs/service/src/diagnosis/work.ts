import { found, type Finding, type OverdueRuns, type ServiceName } from '@playbus/contracts';
import type { Backlog } from '../monitoring/backlog';

const SLOW_SECONDS = 30;
const STALLED_SECONDS = 300;
const NOTICEABLE_SKEW_MS = 1000;
/** Half a lease. Beyond it, one replica takes over the runs that another is still working on. */
const HARMFUL_SKEW_MS = 5000;

export function judgeServices(silent: ServiceName[]): Finding {
  if (silent.length === 0) return found.ok('services', 'Every service answers.');
  return found.fault(
    'services',
    `No answer from ${silent.join(', ')}.`,
    'Start what is missing with "playbus up" or "playbus serve <service>". If it runs, its log says what it lacks.',
  );
}

export function judgeLag({ events, seconds }: Backlog): Finding[] {
  const behind = Object.entries(seconds).filter(([, age]) => age >= SLOW_SECONDS);
  if (behind.length === 0) return [found.ok('lag', 'Every consumer keeps up with the log.')];
  return behind.map(([consumer, age]) =>
    (age >= STALLED_SECONDS ? found.fault : found.warning)(
      'lag',
      `${consumer} is ${Math.round(age)} s behind the log. Events that wait: ${events[consumer]}.`,
      `Read the log of ${consumer}. If it is merely busy, add a replica. Nothing is lost meanwhile.`,
    ),
  );
}

export function judgeDeadLetters({ deadLetters }: Backlog): Finding {
  const counts = Object.entries(deadLetters).filter(([, count]) => count > 0);
  if (counts.length === 0) return found.ok('dead-letters', 'There are no dead letters.');
  return found.warning(
    'dead-letters',
    `Dead letters: ${counts.map(([consumer, count]) => `${count} of ${consumer}`).join(', ')}.`,
    'See why with "playbus dead-letters list" in each workspace, then retry or discard them.',
  );
}

export function judgeRuns({ count, ids }: OverdueRuns): Finding {
  if (count === 0) return found.ok('runs', 'No run is stuck.');
  return found.fault(
    'runs',
    `Runs that should have gone on over a minute ago: ${count}, such as ${ids.join(', ')}.`,
    'Read the log of execution, and mend what it names or cancel the runs. If it is merely busy, add a replica.',
  );
}

export function judgeClocks(skews: [service: ServiceName, ms: number][]): Finding {
  const off = skews.filter(([, ms]) => Math.abs(ms) >= NOTICEABLE_SKEW_MS);
  if (off.length === 0) return found.ok('clock', "The services' clocks agree with PostgreSQL's.");
  const told = off.map(
    ([service, ms]) =>
      `${service} is ${(Math.abs(ms) / 1000).toFixed(1)} s ${ms > 0 ? 'ahead' : 'behind'}`,
  );
  return (off.some(([, ms]) => Math.abs(ms) >= HARMFUL_SKEW_MS) ? found.fault : found.warning)(
    'clock',
    `By PostgreSQL's clock, ${told.join(', ')}. Timers and leases depend on the clocks.`,
    'Synchronise every machine with NTP.',
  );
}
