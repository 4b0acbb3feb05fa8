// Who leaves a lane now. Each rule is given the head of the line, in the order of the events.
import type { Limits } from '@playbus/contracts';
import type { Rule } from './gate';

export interface InLine<Kind extends Rule['kind'] = Rule['kind']> {
  gate: Extract<Rule, { kind: Kind }>;
  at: number;
  bytes: number;
}

export interface Turn {
  /** For the first in line, and so on. Those beyond go on waiting. */
  verdicts: ('pass' | 'skip')[];
  /** When time alone will let the next one go. */
  againAt?: number;
}

/** The head of the line that fits in `maxBytes`. The first always does, so that none is stuck. */
export function headWithin<Fire extends InLine>(line: Fire[], maxBytes: number): Fire[] {
  let size = 0;
  const over = line.findIndex(({ bytes }) => (size += bytes) > maxBytes);
  return over === -1 ? line : line.slice(0, Math.max(1, over));
}

export function concurrencyTurn(line: InLine<'concurrency'>[], placesTaken: number): Turn {
  const verdicts: Turn['verdicts'] = [];
  let taken = placesTaken;
  for (const { gate } of line) {
    const room = taken < gate.limit;
    if (!room && gate.excess === 'defer') break;
    if (room) taken++;
    verdicts.push(room ? 'pass' : 'skip');
  }
  return { verdicts };
}

/** `startedAt(n)` is the time of the lane's nth most recent start before this turn, if any. */
export function throttleTurn(
  line: InLine<'throttle'>[],
  startedAt: (back: number) => number | undefined,
  now: number,
): Turn {
  const verdicts: Turn['verdicts'] = [];
  let passed = 0;
  for (const { gate } of line) {
    const oldest = passed >= gate.limit ? now : startedAt(gate.limit - passed);
    const opensAt = oldest === undefined ? now : oldest + gate.periodMs;
    if (opensAt > now && gate.excess === 'defer') return { verdicts, againAt: opensAt };
    if (opensAt <= now) passed++;
    verdicts.push(opensAt <= now ? 'pass' : 'skip');
  }
  return { verdicts };
}

/** Passes the first burst, if it is over. Every event before `knownUntil` is in the line. */
export function debounceTurn(
  line: InLine<'debounce'>[],
  knownUntil: number,
  { batchEvents, outputBytes }: Pick<Limits, 'batchEvents' | 'outputBytes'>,
): Turn {
  const verdicts: Turn['verdicts'] = [];
  const first = line[0]?.at ?? 0;
  let closesAt = Infinity;
  let size = 0;
  for (const { gate, at, bytes } of line) {
    size += bytes;
    if (verdicts.length > 0 && (at >= closesAt || size > outputBytes)) return { verdicts };
    if (verdicts.push('pass') >= batchEvents) return { verdicts };
    closesAt = Math.min(at + gate.periodMs, first + (gate.timeoutMs ?? Infinity));
  }
  return closesAt <= knownUntil ? { verdicts } : { verdicts: [], againAt: closesAt };
}
