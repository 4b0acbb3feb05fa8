const UNITS = [
  ['year', 31_536_000_000],
  ['month', 2_592_000_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

/** `offsetMs` is negative for the past. */
export function relativeWords(offsetMs: number): string {
  const [unit, size] = UNITS.find(([, length]) => Math.abs(offsetMs) >= length) ?? [];
  return unit && size ? relative.format(Math.trunc(offsetMs / size), unit) : 'just now';
}
