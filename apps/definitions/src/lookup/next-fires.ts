import type { Trigger } from '@playbus/contracts';
import { checkSchedule, describeCron, nextFires } from '@playbus/triggers';
import type { Stored } from '../store/stored';

const SHOWN = 5;

export function followsUserZone({ startedBy }: Stored): boolean {
  return startedBy.some((one) => one.type !== 'manual' && one.schedule && !one.schedule.timezone);
}

/** Synap's `nextRunAt`, from a definition that `withNextFires` has seen. */
export function nextRunAt({ status, startedBy }: Stored): string | undefined {
  if (status !== 'active') return undefined;
  const instants = startedBy.flatMap((one) =>
    one.type === 'manual' || one.worker?.enabled === false ? [] : (one.nextFires ?? []),
  );
  return instants.sort()[0];
}

/** Adds to each schedule what it means, and the instants at which it would next fire. */
export function withNextFires(stored: Stored, now: number, ownerZone = 'UTC'): Stored {
  const previewed = (trigger: Trigger): Trigger => {
    const schedule = trigger.type !== 'manual' && trigger.schedule;
    // A draft is kept whatever is wrong with it.
    if (!schedule || checkSchedule(schedule).some(({ severity }) => severity === 'error')) {
      return trigger;
    }
    const timezone = schedule.timezone ?? ownerZone;
    const instants = nextFires({ cron: schedule.cron, timezone }, now, SHOWN);
    return {
      ...trigger,
      summary: describeCron(schedule.cron),
      nextFires: instants.map((at) => new Date(at).toISOString()),
      nextFiresZone: timezone,
    };
  };
  return { ...stored, startedBy: stored.startedBy.map(previewed) };
}
