// Bodies share a room of four times the upload limit, which is 2 MB here.
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, type Playbus, startPlaybus } from './harness';
import { ok } from './harness/flows';

const event = (type: string) => ({ type, data: { text: 'x'.repeat(490_000) } });
const many = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);

let playbus: Playbus;

beforeAll(async () => {
  playbus = await startPlaybus({ env: { PLAYBUS_MAX_UPLOAD_BYTES: '500000' } });
});

afterAll(() => playbus.stop());

/** Sends the text as the start of an event, and leaves the request open. */
function begin(text: string, more = {}) {
  const headers = { authorization: `Bearer ${playbus.adminKey}`, ...more };
  const sending = request(`${playbus.url}/api/hub/events`, { method: 'POST', headers });
  sending.on('error', () => undefined).write(text);
  return sending;
}

const total = async (type: string) => (await ok(playbus.api.get(`/events?type=${type}`))).total;

it('takes ten times what fits in the room, whether or not the length is announced', async () => {
  await Promise.all([
    ...many(20, () => ok(playbus.api.post('/events', event('crowd.sent')))),
    ...many(20, async () => {
      const sending = begin(JSON.stringify(event('crowd.sent'))).end();
      expect((await once(sending, 'response'))[0].resume().statusCode).toBe(202);
    }),
  ]);
  expect(await total('crowd.sent')).toBe(40);
});

it('holds back only large requests while senders stall, and goes on when they hang up', async () => {
  const stalled = many(30, () => begin(' '.repeat(490_000)));
  const large = [];
  await eventually(async () => {
    const answer = ok(playbus.api.post('/events', event('held.sent')));
    large.push(answer);
    expect(await Promise.race([answer, sleep(500, 'waits')])).toBe('waits');
    expect(await total('held.sent')).toBe(large.length - 1);
  });
  await ok(playbus.api.post('/events', { type: 'small.sent' }));
  const line = `${JSON.stringify({ time: '2026-01-01T00:00:00Z', ...event('past.sent') })}\n`;
  await ok(playbus.api.raw('POST', '/import', line));
  expect(await total('past.sent')).toBe(1);

  for (const sending of stalled) sending.destroy();
  await Promise.all(large);
  expect(await total('held.sent')).toBe(large.length);
});

it('tells a sender that holds up a full room to send again', async () => {
  const stalled = many(10, () => begin(' '.repeat(490_000), { 'content-length': 490_001 }));
  const [answer] = await Promise.race(
    stalled.map((sending) => once(sending, 'response').catch(() => [])),
  );
  expect([answer.statusCode, answer.headers['retry-after']]).toEqual([503, '1']);
  expect(answer.headers.connection).not.toBe('close');
  expect(await json(answer)).toMatchObject({ code: 'too_many_uploads' });
  for (const sending of stalled) sending.destroy();
});

it('frees the room of pipelined requests whose connection ends before their answers', async () => {
  const { hostname, port } = new URL(playbus.url);
  const head = (start: string) =>
    `${start} HTTP/1.1\r\nhost: ${hostname}\r\nauthorization: Bearer ${playbus.adminKey}\r\n`;
  const body = JSON.stringify(event('piped.sent'));
  const post = `${head('POST /api/hub/events')}content-length: ${body.length}\r\n\r\n${body}`;
  for (let sent = 1; sent <= 6; sent++) {
    const socket = connect(Number(port), hostname).on('error', () => undefined);
    socket.write(`${head('GET /api/hub/events/stream?type=none.*')}\r\n${post}`);
    // Before the room would free it by itself.
    await eventually(async () => expect(await total('piped.sent')).toBe(sent), 20_000);
    socket.destroy();
  }
});

it('answers large MCP calls that fill the room, though each calls a route in turn', async () => {
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: {
      name: 'create_entity',
      arguments: { profileSlug: 'note', title: 'Long', properties: event('a').data },
    },
  };
  await Promise.all(
    many(12, async () => {
      const answer = await fetch(`${playbus.url}/mcp`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${playbus.adminKey}`,
          accept: 'application/json, text/event-stream',
          'content-type': 'application/json',
        },
        body: JSON.stringify(call),
      });
      expect((await answer.json()).result).not.toHaveProperty('isError', true);
    }),
  );
  expect((await ok(playbus.api.get('/entities?profileSlug=note'))).total).toBe(12);
});
