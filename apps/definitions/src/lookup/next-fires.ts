import type { Trigger } from '@playbus/contracts';
import { checkSchedule, describeCron, nextFires } from '@playbus/triggers';
import type { Stored } from '../store/stored';

const SHOWN = 5;

/** Adds to each schedule what it means, and the instants at which it would next fire. */
export function withNextFires(stored: Stored, now: number): Stored {
  const previewed = (trigger: Trigger): Trigger => {
    const schedule = trigger.type !== 'manual' && trigger.schedule;
    // A draft is kept whatever is wrong with it.
    if (!schedule || checkSchedule(schedule).some(({ severity }) => severity === 'error')) {
      return trigger;
    }
    const instants = nextFires(schedule, now, SHOWN).map((at) => new Date(at).toISOString());
    return {
      ...trigger,
      summary: describeCron(schedule.cron),
      // A schedule that follows its users' zones has different instants for each.
      nextFires: schedule.timezone ? instants : undefined,
    };
  };
  return { ...stored, startedBy: stored.startedBy.map(previewed) };
}
