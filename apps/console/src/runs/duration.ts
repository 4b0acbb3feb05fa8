import { TIME_UNITS } from '@playbus/contracts';

/** In two units at most: `840 ms`, `2.5 s`, `3 min 20 s`. */
export function durationWords(ms: number): string {
  if (ms < 1000) return `${Math.max(Math.round(ms), 0)} ms`;
  if (ms < 60_000) return `${Math.floor(ms / 100) / 10} s`;
  const at = TIME_UNITS.findIndex(([, size]) => ms >= size);
  const [[large, largeMs], [small, smallMs]] = TIME_UNITS.slice(at) as [Unit, Unit];
  const rest = Math.floor((ms % largeMs) / smallMs);
  return `${Math.floor(ms / largeMs)} ${large}${rest ? ` ${rest} ${small}` : ''}`;
}

type Unit = (typeof TIME_UNITS)[number];

export function durationOf(run: { startedAt: string; completedAt: string | null }): string {
  const { startedAt, completedAt } = run;
  return completedAt ? durationWords(Date.parse(completedAt) - Date.parse(startedAt)) : '';
}
