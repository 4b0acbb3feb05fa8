import { setImmediate as turn } from 'node:timers/promises';
import { BodyRoom, FREE_BYTES, PATIENCE_MS } from './body-room';

const CHUNK = Buffer.alloc(FREE_BYTES);

/** Sends one free chunk and `chunks` that count. */
function send(room: BodyRoom, chunks: number, { ends = true } = {}) {
  const body = room.enter();
  const seen = { body, chunks: -1, whole: false, code: undefined };
  body.on('data', () => seen.chunks++).on('end', () => (seen.whole = true));
  body.on('error', (error: any) => (seen.code = error.refusal.code));
  for (let sent = 0; sent <= chunks; sent++) body.write(CHUNK);
  if (ends) body.end();
  return seen;
}

let room: BodyRoom;
beforeEach(() => void (room = new BodyRoom(4 * FREE_BYTES)));

test('a full room reads small bodies, and a large one once another has left', async () => {
  const first = send(room, 4);
  await turn();
  const [large, small] = [send(room, 2), send(room, 0)];
  await turn();
  expect([first.whole, large.chunks, small.whole]).toEqual([true, 0, true]);
  first.body.destroy();
  await turn();
  expect(large).toMatchObject({ chunks: 2, whole: true });
});

test('bodies whose parts fill the room all get through, within twice its size and one more', async () => {
  let waiting = Array.from({ length: 20 }, () => send(room, 1, { ends: false }));
  await turn();
  for (const { body } of waiting) body.write(CHUNK);
  for (const { body } of waiting) body.end(CHUNK);
  while (waiting.length > 0) {
    await turn();
    expect(waiting.reduce((sum, { chunks }) => sum + chunks, 0)).toBeLessThanOrEqual(2 * 4 + 3);
    const answered = waiting.find(({ whole }) => whole);
    expect(answered).toMatchObject({ chunks: 3 });
    answered!.body.destroy();
    waiting = waiting.filter((other) => other !== answered);
  }
});

test('a stalled body is evicted only when it is overdue and the room is full', async () => {
  const stalled = send(room, 3, { ends: false });
  await turn();
  const overdueAt = Date.now() + PATIENCE_MS;
  room.evictOverdue(overdueAt);
  const clock = jest.spyOn(Date, 'now').mockReturnValue(overdueAt);
  const late = send(room, 3);
  clock.mockRestore();
  await turn();
  room.evictOverdue(overdueAt - 10_000);
  await turn();
  expect([stalled.code, late.chunks]).toEqual([undefined, 1]);
  room.evictOverdue(overdueAt);
  await turn();
  expect([stalled.code, late.whole]).toEqual(['too_many_uploads', true]);
});

test('a whole body whose answer is overdue gives up its room', async () => {
  send(room, 4);
  await turn();
  const overdueAt = Date.now() + PATIENCE_MS;
  const clock = jest.spyOn(Date, 'now').mockReturnValue(overdueAt);
  const late = send(room, 3);
  clock.mockRestore();
  room.evictOverdue(overdueAt);
  await turn();
  expect(late).toMatchObject({ whole: true, code: undefined });
});
