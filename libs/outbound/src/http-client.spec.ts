import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { DEFAULT_LIMITS } from '@playbus/contracts';
import { AddressPolicy } from './address-policy';
import { guardedAgent } from './guarded-agent';
import { HttpClient } from './http-client';

const closers = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function mock(answer = (response) => response.end(), host = '127.0.0.1', port = 0) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({
      method: request.method,
      url: request.url,
      headers: request.headers,
      body: await text(request),
    });
    answer(response, request);
  });
  await once(server.listen(port, host), 'listening');
  closers.push(() => server.close().closeAllConnections());
  const address = `${host}:${server.address().port}`;
  return { requests, address, port: server.address().port, url: `http://${address}` };
}

function caller(allowed, resolve) {
  const limits = { ...DEFAULT_LIMITS, responseBytes: 10_000 };
  const client = new HttpClient(guardedAgent(new AddressPolicy(allowed), resolve), limits);
  closers.push(() => client.onApplicationShutdown());
  return (url, request = {}, timeoutMs = 20_000) =>
    client
      .call({ url, method: 'GET', headers: {}, ...request }, 'the-key', timeoutMs)
      .catch((error) => error);
}

async function answerOf(answer, request, timeoutMs) {
  const server = await mock(answer);
  return caller([server.address])(server.url, request, timeoutMs);
}

const redirect = (status, location) => (response) => response.writeHead(status, { location }).end();

describe('the guarded HTTP client', () => {
  it('sends the idempotency key, and reads JSON with its big integers', async () => {
    const server = await mock((response) =>
      response
        .writeHead(200, { 'content-type': 'application/vnd.api+json' })
        .end('{"id":9007199254740993}'),
    );
    const answer = await caller([server.address])(`${server.url}/a?b=c`, {
      method: 'POST',
      body: 'é',
    });
    expect(answer).toMatchObject({ status: 200, body: { id: 9007199254740993n } });
    expect(server.requests).toMatchObject([
      { url: '/a?b=c', body: 'é', headers: { 'idempotency-key': 'the-key' } },
    ]);
  });

  it('reads the declared charset and encoding', async () => {
    const headers = {
      'content-type': 'text/plain; charset=iso-8859-1',
      'content-encoding': 'gzip',
    };
    const answer = await answerOf((response) =>
      response.writeHead(200, headers).end(gzipSync(Buffer.from('café', 'latin1'))),
    );
    expect(answer.body).toBe('café');
  });

  it('does not connect to a private address that is not listed, by number or by name', async () => {
    const server = await mock();
    const call = caller([]);
    expect(await call(server.url)).toMatchObject({ code: 'private_address', retry: undefined });
    expect(await call(`http://localhost:${server.port}`)).toMatchObject({
      code: 'private_address',
    });
    expect(server.requests).toEqual([]);
  });

  it('checks where a redirect leads', async () => {
    const hidden = await mock();
    expect(await answerOf(redirect(302, hidden.url))).toMatchObject({ code: 'private_address' });
    expect(hidden.requests).toEqual([]);
  });

  it('checks each answer of a name that changes it', async () => {
    const listed = await mock((response) => response.writeHead(200, { connection: 'close' }).end());
    const answers = ['127.0.0.1', '127.0.0.2'];
    const resolve = (_name, _options, found) =>
      setImmediate(found, null, [{ address: answers.shift(), family: 4 }]);
    const call = caller([listed.address], resolve);
    expect(await call(`http://shifty.test:${listed.port}`)).toMatchObject({ status: 200 });
    expect(await call(`http://shifty.test:${listed.port}`)).toMatchObject({
      code: 'private_address',
    });
  });

  it("keeps a step's headers from another origin", async () => {
    const second = await mock();
    const first = await mock(redirect(307, second.url));
    await caller([first.address, second.address])(first.url, {
      method: 'POST',
      body: 'b',
      headers: { 'X-Api-Key': 'k' },
    });
    expect(first.requests[0].headers['x-api-key']).toBe('k');
    expect(second.requests).toMatchObject([{ method: 'POST', body: 'b' }]);
    expect(second.requests[0].headers['x-api-key']).toBeUndefined();
  });

  it('fails a POST that has moved, and a loop of redirects', async () => {
    expect(await answerOf(redirect(301, '/new'), { method: 'POST' })).toMatchObject({
      code: 'moved',
    });
    expect(await answerOf(redirect(302, '/again'))).toMatchObject({ code: 'too_many_redirects' });
  });

  it.each([
    [400, {}, undefined],
    [408, {}, {}],
    [503, {}, {}],
    [429, { 'retry-after': '90' }, { afterMs: 90_000 }],
    [429, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, { afterMs: expect.any(Number) }],
  ])('fails on %d %j', async (status, headers, retry) => {
    const error = await answerOf((response) => response.writeHead(status, headers).end('no\0pe'));
    expect(error.message).toMatch(`answered ${status}: no\uFFFDpe`);
    expect(error.retry).toEqual(retry);
  });

  it('fails on an answer that is too large, packed or not, or never ends', async () => {
    const large = Buffer.alloc(1_000_000);
    expect(await answerOf((response) => response.end(large))).toMatchObject({
      code: 'response_too_large',
    });
    const packed = (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(large));
    expect(await answerOf(packed)).toMatchObject({ code: 'response_too_large' });
    expect(await answerOf((response) => response.write('…'), {}, 100)).toMatchObject({
      code: 'timeout',
      retry: {},
    });
  });

  it('refuses other schemes and broken headers for good', async () => {
    expect(await caller([])('file:///etc/hostname')).toMatchObject({ code: 'invalid_url' });
    const error = await answerOf(undefined, { headers: { note: 'a\r\nb' } });
    expect(error).toMatchObject({ code: 'invalid_request', retry: undefined });
  });
});
