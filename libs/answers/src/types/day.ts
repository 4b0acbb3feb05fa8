import type { ParsedResult } from 'chrono-node/en';
import { DateTime } from 'luxon';
import { couldBe, type Misfit } from '../declaration';

/** A day without a year is the next such day, unless the last one was this recent. */
const RECENT_DAYS = 90;

export const NO_DAY = { problem: 'Give one day, such as tomorrow, 14 March or 2027-03-14.' };

function either(problem: string, ...days: DateTime[]): Misfit {
  return { problem, detail: couldBe(days.map((day) => day.toFormat('d MMMM yyyy'))) };
}

function byWeekday(weekday: number, words: string, today: DateTime): DateTime | Misfit {
  const inThisWeek = today.startOf('week').plus({ days: (weekday + 6) % 7 });
  const [before, after] = [inThisWeek.minus({ weeks: 1 }), inThisWeek.plus({ weeks: 1 })];
  const problem = 'That could be in either of two weeks. Give the date.';
  if (/\bweek\b/.test(words)) {
    return /\bnext\b/.test(words) ? after : /\b(last|past)\b/.test(words) ? before : inThisWeek;
  }
  if (/\b(last|past)\b/.test(words)) {
    return inThisWeek < today ? either(problem, before, inThisWeek) : before;
  }
  if (/\bnext\b/.test(words)) {
    return inThisWeek > today ? either(problem, inThisWeek, after) : after;
  }
  if (inThisWeek.equals(today)) return either(problem, today, after);
  return inThisWeek > today ? inThisWeek : after;
}

function withoutYear(month: number, day: number, today: DateTime): DateTime | Misfit {
  const days = [-1, 0, 1]
    .map((years) => DateTime.utc(today.year + years, month, day, { locale: 'en' }))
    .filter((one) => one.isValid);
  const next = days.find((one) => one >= today);
  const recent = days.find((one) => one < today && one >= today.minus({ days: RECENT_DAYS }));
  const problem = 'Give the year as well.';
  if (!next) return { problem };
  return recent ? either(problem, recent, next) : next;
}

/** The calendar day that was meant. It and `today` are midnights in UTC. */
export function dayOf({ start, text }: ParsedResult, today: DateTime): DateTime | Misfit {
  const [year, month, day, weekday] = (['year', 'month', 'day', 'weekday'] as const).map(
    (unit) => start.get(unit) ?? 0,
  ) as [number, number, number, number];
  if (!start.isCertain('day')) {
    return start.isCertain('weekday') ? byWeekday(weekday, text, today) : NO_DAY;
  }
  const found = start.isCertain('year')
    ? DateTime.utc(year, month, day, { locale: 'en' })
    : withoutYear(month, day, today);
  if ('problem' in found) return found;
  if (!found.isValid) return NO_DAY;
  if (start.isCertain('weekday') && found.weekday % 7 !== weekday) {
    const detail = found.toFormat("d MMMM yyyy 'is a' cccc.");
    return { problem: 'The day of the week does not fit the date.', detail };
  }
  return found;
}
