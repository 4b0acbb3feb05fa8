import type { ParsedResult } from 'chrono-node/en';
import { DateTime, FixedOffsetZone, Info } from 'luxon';
import { couldBe, type Declaration, type Misfit, type Moment, type Outcome } from '../declaration';
import { gist } from '../gist';
import { chrono } from '../libraries';
import { dayOf, NO_DAY } from './day';

const MAX_LENGTH = 100;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
const ISO_INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d)$/;
const IN_DIGITS = /(?<![\d:./-]|at )(\d\d?)([./-])(\d\d?)(?:\2(\d+))?(?![\d:/-]| ?[ap]\.?m)/;
/** chrono turns each of these into one day, or one time, of its own choosing. */
const VAGUE =
  /\b(?:weekend|weekday|half a day|few|couple|several|within|midnight|last night)\b|^(?:this|next|last|past) (?:week|month|quarter|year)\b(?! (?:on )?\w+day)|\b(?:this|next|last) (?:month|year)\b/;
const SHORT_YEAR = /\b\d\d?(?:st|nd|rd|th)?[ -][a-z]{3,9},?[ -]'?\d\d$|^[a-z]{3,9} \d\d?,? \d\d$/;
const NO_TIME = { problem: 'Give one day and its time, such as tomorrow at 3pm.' };

/** chrono reads `03/04` as March without a word, so digits are spelt out before it sees them. */
function spellOut(words: string): string | Misfit {
  const [written, first, , second, year = ''] = IN_DIGITS.exec(words) ?? [];
  if (written === undefined) return words;
  if (year && year.length !== 4) return { problem: 'Write the year with four digits.' };
  const months = Info.months('long', { locale: 'en' });
  const spell = (day?: string, month?: string): string[] => {
    const name = months[Number(month) - 1];
    return name && Number(day) > 0 ? [`${Number(day)} ${name} ${year}`.trim()] : [];
  };
  const meanings = [...new Set([...spell(first, second), ...spell(second, first)])];
  if (meanings.length > 1) {
    const problem = 'The day and the month could be either way round. Write the month as a word.';
    return { problem, detail: couldBe(meanings) };
  }
  return meanings[0] ? words.replace(written, meanings[0].toLowerCase()) : NO_DAY;
}

function parse(text: string, now: DateTime): { result: ParsedResult; day: DateTime } | Misfit {
  if (text.length > MAX_LENGTH) return NO_DAY;
  const words = spellOut(
    gist(text)
      .replace(/^(?:(?:on|by|for|the) )+/, '')
      .replace(/(?<=\d) ?([ap])\.m\.?/, '$1m')
      .replace(
        /(?<=\b(?:[1-9]|1[01])(?::\d\d)?) in the (morning|afternoon|evening)$/,
        (_all: string, part: string): string => (part === 'morning' ? 'am' : 'pm'),
      )
      // chrono takes "9am -05:00" for a span that ends at five.
      .replace(/(?<=\d:\d\d|[ap]m) (?=[+-]\d\d:\d\d$)/, ' utc')
      .replace(/^day after tomorrow/, 'in 2 days')
      .replace(/^day before yesterday/, '2 days ago'),
  );
  if (typeof words !== 'string') return words;
  if (VAGUE.test(words)) return NO_DAY;
  // chrono ignores the name of a zone, so it gets the offset, and luxon applies the zone after.
  const reference = { instant: now.toJSDate(), timezone: now.offset };
  const [result, second] = chrono().casual.parse(words, reference);
  // A word that chrono skipped may be the one that matters, as in "not tomorrow".
  if (!result || second || result.end || /[\p{L}\p{N}]/u.test(words.replace(result.text, ''))) {
    return NO_DAY;
  }
  if (SHORT_YEAR.test(words)) return { problem: 'Write the year with four digits.' };
  const day = dayOf(result, DateTime.utc(now.year, now.month, now.day, { locale: 'en' }));
  if ('problem' in day) return day;
  return day.year >= 1000 && day.year <= 9999 ? { result, day } : NO_DAY;
}

export function readDate(text: string, _declared: Declaration, moment: Moment): Outcome {
  if (ISO_DATE.test(text)) {
    return DateTime.fromISO(text).isValid ? { value: text } : { problem: 'There is no such day.' };
  }
  const parsed = parse(text, DateTime.fromMillis(moment.now, { zone: moment.timezone }));
  return 'problem' in parsed ? parsed : { value: parsed.day.toISODate() };
}

export function readDatetime(text: string, _declared: Declaration, moment: Moment): Outcome {
  if (ISO_INSTANT.test(text)) return DateTime.fromISO(text).isValid ? { value: text } : NO_TIME;
  const now = DateTime.fromMillis(moment.now, { zone: moment.timezone });
  const parsed = parse(text, now);
  if ('problem' in parsed) return parsed === NO_DAY ? NO_TIME : parsed;
  const { start, text: words } = parsed.result;
  if (!start.isCertain('hour')) return NO_TIME;
  const iso = (time: DateTime): string =>
    time.startOf('second').toISO({ suppressMilliseconds: true }) ?? '';
  const [hour, minute, second, offset] = (
    ['hour', 'minute', 'second', 'timezoneOffset'] as const
  ).map((unit) => start.get(unit) ?? 0) as [number, number, number, number];
  const clock = { ...parsed.day.toObject(), hour, minute, second };
  const atOffset = DateTime.fromObject(clock, { zone: FixedOffsetZone.instance(offset) });
  if (/^(?:right )?now$|\d ?[hms]\b|\b(?:hour|hr|min|minute|sec|second)s?\b/.test(words)) {
    return { value: iso(atOffset.setZone(now.zone)) };
  }
  const isClear = /\d ?[ap]\.?m?\b|noon|morning|evening|night|midday|\d\d:\d\d/.test(words);
  if (hour >= 1 && hour <= 12 && !isClear) {
    return { problem: 'That could be in the morning or the evening. Add am or pm.' };
  }
  // chrono makes "tonight at 1" one in the afternoon, and keeps "tonight at 1am" on today.
  if ((/night|evening/.test(words) && hour < 17) || (/morning/.test(words) && hour >= 12)) {
    return { problem: 'That could be on either of two days. Give the date, and am or pm.' };
  }
  if (start.isCertain('timezoneOffset')) {
    return /(?:utc|gmt|\dz|[+-]\d\d?(?::?\d\d)?)\)?$/.test(words)
      ? { value: iso(atOffset) }
      : { problem: 'Short names of zones have several meanings. Use an offset, such as +02:00.' };
  }
  const time = DateTime.fromObject(clock, { zone: now.zone });
  if (time.hour !== hour || time.minute !== minute) {
    return { problem: `The clocks skip that time in ${moment.timezone}. Give another.` };
  }
  const instants = time.getPossibleOffsets();
  if (instants.length === 1) return { value: iso(time) };
  const problem = `That time comes twice in ${moment.timezone}, as the clocks go back. Add its offset.`;
  return { problem, detail: couldBe(instants.map(iso)) };
}
