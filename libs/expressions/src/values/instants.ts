import { DAY_MS, type Json } from '@playbus/contracts';

/** The years 1 to 9999, which is what the ISO form can spell. */
export const FIRST_INSTANT = -62_135_596_800_000;
export const LAST_INSTANT = 253_402_300_799_999;

const FOURTH = '(?:0[48]|[2468][048]|[13579][26])';
const LEAP_DAY = `(?:[0-9]{2}${FOURTH}|${FOURTH}00)-02-29`;
const MONTH_AND_DAY =
  '(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31';
const TIME = '(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?';
const ZONE = 'Z|[-+](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?';

/** Only days that exist, because PostgreSQL 15 cannot try a cast: this pattern guards it. */
export const ISO_DATE = new RegExp(
  `^((?!0000)[0-9]{4}-(?:${MONTH_AND_DAY})|${LEAP_DAY})(?:[T ](${TIME})(${ZONE})?)?$`,
);

/** Milliseconds since 1970 for an ISO date or time. With no zone it is in UTC. */
export function instantOf(value: Json | undefined): number | undefined {
  if (typeof value !== 'string' || value[4] !== '-') return undefined;
  const [, date, time = '00:00', zone = 'Z'] = ISO_DATE.exec(value) ?? [];
  if (!date) return undefined;
  const offset = zone === 'Z' ? zone : `${zone.slice(0, 3)}:${zone[3] ? zone.slice(-2) : '00'}`;
  return Date.parse(`${date}T${time.slice(0, 12)}${offset}`);
}

/** A date without a time stays one when it moves by whole days. */
export function addDays(date: string, instant: number, days: number): string | undefined {
  const shift = Math.floor(days * DAY_MS + 0.5);
  const moved = instant + shift;
  if (!(moved >= FIRST_INSTANT && moved <= LAST_INSTANT)) return undefined;
  const text = new Date(moved).toISOString();
  return date.length === 10 && shift % DAY_MS === 0 ? text.slice(0, 10) : text;
}
