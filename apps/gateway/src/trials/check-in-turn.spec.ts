import { setImmediate } from 'node:timers/promises';
import { DEFAULT_LIMITS, stringifyJson } from '@playbus/contracts';
import { checkFiles } from '@playbus/flow';
import { checkInTurn } from './check-in-turn';

it('lets other work in between paths, and finds what a check in one go does', async () => {
  const steps = [1, 2, 3, 4, 5].map((n) => ({ if: `trigger.n${n} > 0`, then: [{ say: 'Yes' }] }));
  const files = [{ name: 'a.json', source: stringifyJson({ steps }) }];
  let isOver = false;
  const checking = checkInTurn('yard', files, DEFAULT_LIMITS, []).finally(() => (isOver = true));
  let turns = 0;
  for (; !isOver; turns++) await setImmediate();
  const result = await checking;
  expect(result.paths).toHaveLength(32);
  expect(turns).toBeGreaterThanOrEqual(32);
  expect(result).toEqual(checkFiles(files, DEFAULT_LIMITS, []));
});
