import type { EventView } from '@playbus/contracts';
import { EventFollower } from './follow';

function follow() {
  const log: EventView[] = [];
  const reads = { events: 0 };
  const follower = new EventFollower(async ({ since = '', limit = 50, cursor = '0' }) => {
    const matching = log
      .filter(({ timestamp }) => timestamp >= since)
      .sort((left, right) => left.timestamp.localeCompare(right.timestamp))
      .reverse();
    const end = Number(cursor) + limit;
    const items = matching.slice(Number(cursor), end);
    reads.events += items.length;
    return { items, total: matching.length, nextCursor: end < matching.length ? `${end}` : null };
  });
  const add = (id: string, second: number) => {
    const timestamp = new Date(Date.UTC(2027, 0, 1, 0, 0, second)).toISOString();
    log.push({ id, type: 'a.b', subjectId: null, data: {}, userId: null, timestamp });
  };
  const ids = (events: EventView[]) => events.map(({ id }) => id);
  return {
    add,
    reads,
    latest: (count: number) => follower.latest(count).then(ids),
    next: () => follower.next().then(ids),
  };
}

it('starts with the last few, even of a batch that shares one time', async () => {
  const { add, latest, next } = follow();
  for (const id of 'abcde') add(id, 1);
  expect(await latest(2)).toEqual(['d', 'e']);
  expect(await next()).toEqual([]);
});

it('gives an event that committed after a newer one', async () => {
  const { add, latest, next } = follow();
  expect(await latest(10)).toEqual([]);
  add('newer', 50);
  expect(await next()).toEqual(['newer']);
  add('overtaken', 45);
  expect(await next()).toEqual(['overtaken']);
  add('much later', 500);
  expect(await next()).toEqual(['much later']);
  expect(await next()).toEqual([]);
});

it('gives all of a burst in order, and then reads one event a poll', async () => {
  const { add, latest, next, reads } = follow();
  await latest(10);
  const burst = Array.from({ length: 1300 }, (_, index) => `e${index}`);
  for (const id of burst) add(id, 1);
  expect(await next()).toEqual(burst);
  reads.events = 0;
  expect(await next()).toEqual([]);
  expect(reads.events).toBe(1);
});
