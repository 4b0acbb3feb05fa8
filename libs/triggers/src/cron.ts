import { didYouMean, type Problem } from '@playbus/contracts';
import { Cron } from 'croner';
import cronstrue from 'cronstrue';

export interface CronSchedule {
  cron: string;
  /** An IANA zone; UTC if absent. */
  timezone?: string;
}

const FIELDS =
  'The fields are minute, hour, day of the month, month and weekday, as in "0 9 * * mon-fri".';
const MAX_CHARACTERS = 500;
/** Any moment serves to ask whether a pattern ever fires: the calendar repeats. */
const SOME_DAY = Date.UTC(2024, 0, 1);

function fieldsOf(cron: string): string[] {
  return cron.trim().split(/\s+/);
}

/** Without a zone the library would use the machine's. */
function compile({ cron, timezone = 'UTC' }: CronSchedule): Cron {
  return new Cron(fieldsOf(cron).join(' '), timezone === 'UTC' ? { utcOffset: 0 } : { timezone });
}

function namesBothDays(cron: string): boolean {
  const [, , day = '*', , weekday = '*'] = fieldsOf(cron);
  return [day, weekday].every((field) => field !== '*' && field !== '?');
}

function cronProblem(cron: string): Omit<Problem, 'path'> | undefined {
  const bad = (reason: string): Problem => ({
    severity: 'error',
    code: 'bad_cron',
    message: `"${cron.slice(0, 60)}" is not a cron expression. ${reason}`,
    hint: FIELDS,
  });
  const fields = fieldsOf(cron).filter(Boolean);
  if (cron.length > MAX_CHARACTERS) return bad(`It is over ${MAX_CHARACTERS} characters.`);
  if (fields.length !== 5 && !/^\s*@\w+\s*$/.test(cron))
    return bad(`It needs five fields, and has ${fields.length}.`);
  // The library reads text with a colon as one date, and "+" as a rule that it alone has.
  const [stray] = /[^\w\s*,/#?@-]/u.exec(cron) ?? [];
  if (stray) return bad(`It cannot hold "${stray}".`);
  try {
    if (nextFires({ cron }, SOME_DAY, 1).length === 0) {
      const message = `"${cron}" never fires: the calendar has no such day.`;
      return { severity: 'error', code: 'cron_never_fires', message };
    }
    describeCron(cron);
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return bad(reason.replace(/^(CronPattern|Error): /, '').replace(/\.?$/, '.'));
  }
  if (!namesBothDays(cron)) return undefined;
  return {
    severity: 'warning',
    code: 'cron_either_day',
    message: `"${cron}" fires on a day that matches either field: ${describeCron(cron)}.`,
    hint: 'For the first Monday of each month, write * as the day and mon#1 as the weekday.',
  };
}

function zoneProblem(timezone: string): Omit<Problem, 'path'> | undefined {
  try {
    new Intl.DateTimeFormat('en', { timeZone: timezone });
    return undefined;
  } catch {
    return {
      severity: 'error',
      code: 'unknown_timezone',
      message: `There is no time zone "${timezone.slice(0, 60)}".`,
      hint:
        didYouMean(timezone, Intl.supportedValuesOf('timeZone')) ??
        'Use an IANA name, such as Europe/Lisbon.',
    };
  }
}

/** Paths are `cron` and `timezone`. */
export function checkSchedule({ cron, timezone = 'UTC' }: CronSchedule): Problem[] {
  const found = {
    cron: cronProblem(cron),
    timezone: timezone === 'UTC' ? undefined : zoneProblem(timezone),
  };
  return Object.entries(found).flatMap(([path, problem]) => (problem ? { ...problem, path } : []));
}

/** In English, for an expression that `checkSchedule` accepts. */
export function describeCron(cron: string): string {
  const text = cronstrue.toString(fieldsOf(cron).join(' '), { use24HourTimeFormat: true });
  return namesBothDays(cron) ? text.replace(/, (and|only) on (?!day )/, ', or on ') : text;
}

/** The instants after `afterMs`, in order, for a schedule that `checkSchedule` accepts. */
export function* firesAfter(schedule: CronSchedule, afterMs: number): Generator<number, void> {
  const cron = compile(schedule);
  for (let at = cron.nextRun(new Date(afterMs)); at; at = cron.nextRun(at)) yield at.getTime();
}

/** The first `count` of `firesAfter`. */
export function nextFires(schedule: CronSchedule, afterMs: number, count: number): number[] {
  const fires: number[] = [];
  for (const at of count > 0 ? firesAfter(schedule, afterMs) : [])
    if (fires.push(at) >= count) break;
  return fires;
}
