import { checkRecentFailure } from './launch-rules';

const failed = { id: 'r', status: 'failed', version: 2, completedAt: new Date(0) } as const;

it.each([
  ['skipped', failed, 2, 3_599_999],
  [undefined, failed, 2, 3_600_000],
  [undefined, failed, 3, 1],
  [undefined, { ...failed, status: 'completed' }, 2, 1],
] as const)('a launch is %s after %j, on version %d at %d', (status, last, version, now) => {
  expect(checkRecentFailure(last, version, now)?.status).toBe(status);
});
