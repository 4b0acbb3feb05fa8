import { stringifyJson, TIME_UNITS } from '@playbus/contracts';
import { styled, type Text } from './text';

const GOOD = ['active', 'completed', 'fired'];
const BAD = ['failed', 'rejected', 'blocked_by_policy', 'limited', 'revoked'];
const UNDER_WAY = /^(running|waiting|pending|paused)/;

export function status(word: string): Text {
  if (GOOD.includes(word)) return styled('green', word);
  if (BAD.includes(word)) return styled('red', word);
  return styled(UNDER_WAY.test(word) ? 'yellow' : 'dim', word);
}

/** In the user's time zone, as `2027-01-31 09:00:00`. */
export function localTime(instant: string): string {
  const time = new Date(instant);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace('T', ' ');
}

export function duration(milliseconds: number): string {
  const unit = TIME_UNITS.find(([, size]) => milliseconds >= size);
  if (!unit) return `${Math.round(milliseconds)} ms`;
  return `${(milliseconds / unit[1]).toFixed(1)} ${unit[0]}`;
}

/** Cuts text to fit a column. `--json` has it whole. */
export function clip(text: string, width = 72): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).toWellFormed()}…`;
}

/** The start of a value, as JSON. */
export function glimpse(value: unknown, width?: number): string {
  return clip(stringifyJson(value), width);
}
