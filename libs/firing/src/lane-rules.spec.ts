import fc from 'fast-check';
import { concurrencyTurn, debounceTurn, headWithin, type InLine, throttleTurn } from './lane-rules';
import type { Rule } from './gate';

const LIMITS = { batchEvents: 4, outputBytes: 100 };

function line<Kind extends Rule['kind']>(gate: InLine<Kind>['gate'], times: number[], bytes = 1) {
  return times.map((at): InLine<Kind> => ({ gate, at, bytes }));
}

describe('a turn', () => {
  it.each([
    [30, 3],
    [50, 2],
    [400, 1],
  ])('of 100 bytes takes, of three fires of %i bytes, %i', (bytes, taken) => {
    const gate = { kind: 'concurrency', limit: 9, excess: 'defer' } as const;
    expect(headWithin(line<'concurrency'>(gate, [1, 2, 3], bytes), 100)).toHaveLength(taken);
  });
});

describe('a concurrency limit', () => {
  it('fills the free places from the front', () => {
    const waiting = line<'concurrency'>(
      { kind: 'concurrency', limit: 3, excess: 'defer' },
      [1, 2, 3],
    );
    expect(concurrencyTurn(waiting, 1).verdicts).toEqual(['pass', 'pass']);
    expect(concurrencyTurn(waiting, 4).verdicts).toEqual([]);
  });

  it('skips what an overlap leaves no place for', () => {
    const waiting = line<'concurrency'>({ kind: 'concurrency', limit: 1, excess: 'skip' }, [1, 2]);
    expect(concurrencyTurn(waiting, 0).verdicts).toEqual(['pass', 'skip']);
  });
});

describe('a throttle', () => {
  it('starts each fire as early as it can, and never too many in any period', () => {
    const arrivals = fc.array(fc.nat(300), { maxLength: 40 });
    fc.assert(
      fc.property(arrivals, fc.integer({ min: 1, max: 5 }), (unsorted, limit) => {
        const times = unsorted.toSorted((a, b) => a - b);
        const fires = line<'throttle'>(
          { kind: 'throttle', limit, periodMs: 50, excess: 'defer' },
          times,
        );
        const starts: number[] = [];
        for (let now = 0; starts.length < fires.length;) {
          const waiting = fires.slice(starts.length).filter(({ at }) => at <= now);
          const { verdicts, againAt } = throttleTurn(waiting, (back) => starts.at(-back), now);
          starts.push(...verdicts.map(() => now));
          now = againAt ?? times[starts.length] ?? now;
        }
        const earliest = times.map((at, index) =>
          Math.max(at, (starts[index - limit] ?? -50) + 50),
        );
        expect(starts).toEqual(earliest);
      }),
      { seed: 1 },
    );
  });

  it('does not count what it skips', () => {
    const waiting = line<'throttle'>(
      { kind: 'throttle', limit: 2, periodMs: 50, excess: 'skip' },
      [0, 0, 0],
    );
    const starts = [10, 40];
    const turn = throttleTurn(waiting, (back) => starts.at(-back), 60);
    expect(turn).toEqual({ verdicts: ['pass', 'skip', 'skip'] });
  });
});

describe('a debounce', () => {
  const burst = (times: number[], now: number, { timeoutMs = 1000, bytes = 1 } = {}) => {
    const waiting = line<'debounce'>({ kind: 'debounce', periodMs: 10, timeoutMs }, times, bytes);
    const { verdicts, againAt } = debounceTurn(waiting, now, LIMITS);
    return [verdicts.length, againAt];
  };

  it('waits until none has come for the period', () => {
    expect(burst([0, 8, 16], 25)).toEqual([0, 26]);
    expect(burst([0, 8, 16], 26)).toEqual([3, undefined]);
  });

  it('tells bursts apart by the times of their events, however late it looks', () => {
    expect(burst([0, 8, 18], 500)).toEqual([2, undefined]);
  });

  it('ends a burst at its timeout', () => {
    expect(burst([0, 8], 9, { timeoutMs: 15 })).toEqual([0, 15]);
    expect(burst([0, 8, 16], 16, { timeoutMs: 15 })).toEqual([2, undefined]);
  });

  it('ends a burst that is full, and leaves the rest for the next', () => {
    expect(burst([0, 1, 2, 3, 4], 5)).toEqual([4, undefined]);
    expect(burst([0, 1, 2], 5, { bytes: 40 })).toEqual([2, undefined]);
    expect(burst([0, 1], 5, { bytes: 400 })).toEqual([1, undefined]);
  });
});
