import { setImmediate as turn } from 'node:timers/promises';
import { BodyRoom, FREE_BYTES, LAG_SECONDS, WAIT_SECONDS } from './body-room';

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

async function pass(seconds: number) {
  await turn();
  for (let second = 0; second < seconds; second++) {
    room.tick();
    await turn();
  }
}

test('a stalled sender loses its place only when it keeps others out', async () => {
  const [stalled, small] = [send(room, 3, { ends: false }), send(room, 0, { ends: false })];
  await pass(2 * WAIT_SECONDS);
  const late = send(room, 3);
  await pass(LAG_SECONDS - 1);
  expect([stalled.code, late.chunks]).toEqual([undefined, 1]);
  await pass(1);
  expect([stalled.code, small.code, late.whole]).toEqual(['too_many_uploads', undefined, true]);
});

test('of slow senders that do not fit together, those that fit get through', async () => {
  room = new BodyRoom(200 * FREE_BYTES);
  const slow = Array.from({ length: 8 }, () => send(room, 0, { ends: false }));
  for (let second = 1; second <= 100; second++) {
    for (const { body, whole } of slow) {
      if (whole) body.destroy();
      else if (second < 50) body.write(CHUNK);
      else if (second === 50) body.end(CHUNK);
    }
    await pass(1);
  }
  expect(slow.filter(({ whole }) => whole).length).toBeGreaterThanOrEqual(4);
  expect(slow.filter(({ whole, code }) => !whole && !code)).toEqual([]);
});

test('a body that waits too long is refused, and one whose answer takes too long is not counted', async () => {
  const first = send(room, 4);
  await turn();
  const [second, refused] = [send(room, 4), send(room, 4, { ends: false })];
  await pass(WAIT_SECONDS - 1);
  first.body.destroy();
  await pass(1);
  expect([second.whole, refused.code]).toEqual([true, 'too_many_uploads']);

  await pass(10);
  const last = send(room, 4);
  await pass(WAIT_SECONDS - 12);
  expect(last.chunks).toBe(0);
  await pass(1);
  expect(last).toMatchObject({ whole: true, code: undefined });
});
