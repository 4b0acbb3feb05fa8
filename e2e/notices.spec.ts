import { randomUUID } from 'node:crypto';
import { notifyUser, postChannelMessage } from '@playbus/contracts';
import { type Api, eventually, type MockServer, startMockServer } from './harness';
import { succeed } from './harness/assertions';
import { create, newUser, runSteps } from './harness/entities';
import { type Neighbour, startBesidePlaybus, type Workspace } from './harness/neighbour';
import { type MailServer, startMailServer } from './harness/smtp-server';

let mail: MailServer;
let slack: MockServer;
let beside: Neighbour;
let space: Workspace;

beforeAll(async () => {
  mail = await startMailServer();
  slack = await startMockServer(({ path, text }) => ({
    body:
      path === '/users.lookupByEmail'
        ? { ok: true, user: { id: `U-${new URLSearchParams(text).get('email')}` } }
        : { ok: true, channel: 'D1', ts: '1.1' },
  }));
  beside = await startBesidePlaybus({
    PLAYBUS_SMTP_URL: mail.url,
    PLAYBUS_MAIL_FROM: 'desk@mill.test',
    PLAYBUS_SLACK_URL: slack.url,
    PLAYBUS_SLACK_TOKEN: 'bot-token',
    PLAYBUS_NOTICE_CHANNELS: 'email, slack',
    PLAYBUS_PUBLIC_URL: 'https://playbus.mill.test/',
  });
});
beforeEach(async () => {
  space = await beside.newWorkspace();
});
afterAll(() => Promise.all([beside?.stop(), mail.stop(), slack.stop()]));

const inbox = async ({ api }: { api: Api }, query = '') =>
  (await succeed(api.get(`/notifications?limit=500&${query}`))).notifications;

function deliver(type: string, detail: object, time?: string) {
  const event = { stream: `test:${randomUUID()}`, version: 1, type, detail };
  return beside.log.append({
    ...space.origin,
    time,
    events: [{ ...event, deliverTo: ['notifications'] }],
  });
}
const propose = (proposalId: string, summary: string, approverIds: string[]) =>
  deliver('proposal.created.completed', { notice: { proposalId, summary, approverIds } });

/** Resolves when a table of unfinished work is empty. */
const drained = (table: string) =>
  eventually(async () => (await beside.database.query(`SELECT FROM ${table}`)).length === 0);
const slackTexts = (email: string) =>
  slack.requests.flatMap(({ body }: any) => (body?.channel === `U-${email}` ? body.text : []));

it('tells each approver once, by inbox, email and Slack', async () => {
  const [ada, bo, cy] = await Promise.all(
    ['ada', 'bo', 'cy'].map((name) => newUser(space.api, name)),
  );
  const id = randomUUID();
  const tell = () => propose(id, 'Grind\r\n<!channel> rye', [ada!.id, bo!.id]);
  await tell();
  await tell();
  await drained('log.outbox');
  await drained('notifications.forwards');
  const title = 'Approval needed: Grind <!channel> rye';
  expect([await inbox(ada!), await inbox(bo!), await inbox(cy!)]).toMatchObject([
    [{ title }],
    [{ title }],
    [],
  ]);
  expect(mail.to('ada@example.com')).toMatchObject([
    { subject: title, text: expect.stringMatching(`https://playbus.mill.test/.*${id}`) },
  ]);
  expect(slackTexts('bo@example.com')).toEqual([
    expect.stringContaining('Grind &lt;!channel&gt; rye'),
  ]);
});

it('neither loses nor repeats any of a burst, though the mail server defers it', async () => {
  const di = await newUser(space.api, 'di');
  const ids = Array.from({ length: 40 }, () => randomUUID());
  mail.refusals.set('di@example.com', 451);
  await Promise.all([...ids, ...ids].map((id) => propose(id, 'Order flour', [di.id])));
  await eventually(() => beside.playbus.logs().includes('will be tried again'));
  await drained('log.outbox');
  await drained("notifications.forwards WHERE channel = 'slack'");
  // The pauses grow to minutes, so the mail server recovers while nothing can fail once more.
  await beside.playbus.end('SIGTERM');
  mail.refusals.clear();
  await beside.database.query('UPDATE notifications.forwards SET due_at = now()');
  await beside.playbus.restart();
  await drained('log.outbox');
  await drained('notifications.forwards');
  expect(await inbox(di)).toHaveLength(40);
  const mailed = mail.to('di@example.com').map(({ text }) => text);
  for (const texts of [mailed, slackTexts('di@example.com')]) {
    expect(texts.length).toBeLessThan(40);
    expect(
      texts
        .join()
        .match(/(?<=\/inbox\/)[\w-]{36}/g)
        ?.sort(),
    ).toEqual(ids.sort());
  }
});

it('tells an owner of failures once, and again for a new version or after a day', async () => {
  const ed = await newUser(space.api, 'ed');
  const definitionId = randomUUID();
  const fail = async (version: number, time: string, count = 1) => {
    const failure = { definitionId, version, name: 'Sift', ownerId: ed.id, error: 'Sieve torn' };
    const one = () =>
      deliver('run.finish.completed', { failure: { ...failure, runId: randomUUID() } }, time);
    await Promise.all(Array.from({ length: count }, one));
    await drained('log.outbox');
    return (await inbox(ed)).length;
  };
  expect(await fail(1, '2026-03-01T08:00:00Z', 30)).toBe(1);
  expect(await fail(1, '2026-03-01T20:00:00Z')).toBe(1);
  expect(await fail(2, '2026-03-01T21:00:00Z', 5)).toBe(2);
  expect(await fail(1, '2026-03-01T22:00:00Z')).toBe(2);
  expect(await fail(2, '2026-03-02T21:00:00Z', 5)).toBe(3);
  expect((await inbox(ed))[0]).toMatchObject({
    title: 'Runs of "Sift" are failing',
    body: expect.stringContaining('Sieve torn'),
  });
});

it("mails an agent's proposal to its user, with a link to the console", async () => {
  const ivy = await newUser(space.api, 'ivy');
  const scopes = ['hub-protocol.write'];
  const { key } = await succeed(space.api.post('/keys', { kind: 'agent', userId: ivy.id, scopes }));
  const { id } = await create(ivy.api);
  const { proposalId } = (await space.api.withKey(key).delete(`/entities/${id}`)).body;
  const { text = '' } = await eventually(() => mail.to('ivy@example.com')[0] ?? false);
  const paths = text.match(/(?<=https:\/\/playbus\.mill\.test)\S+/g) ?? [];
  expect(paths).toEqual([`/inbox/${proposalId}`]);
  await succeed(ivy.api.post(`/proposals/${proposalId}/reject`));
  expect((await succeed(ivy.api.get('/activity?limit=2'))).activity).toMatchObject([
    { text: 'ivy rejected a proposal of entity.delete.' },
    { text: 'An agent of ivy asked for approval of entity.delete.' },
  ]);
});

it('tells the owner of a run that fails, and shows it in the feed', async () => {
  const jo = await newUser(space.api, 'jo');
  const config = { userId: 'nobody', body: 'Hello' };
  const run = await runSteps(jo.api, [
    { type: 'output', data: { outputType: 'notification', config } },
  ]);
  await drained('log.outbox');
  expect(await inbox(jo)).toMatchObject([
    { runId: run.id, body: expect.stringContaining('nobody') },
  ]);
  expect((await succeed(jo.api.get('/activity'))).activity).toMatchObject([
    { runId: run.id, text: expect.stringMatching(/^A run of ".+" failed: .*nobody/) },
    { text: expect.stringMatching(/^jo created the automation/) },
  ]);
});

it("marks all of the caller's notifications read, and nobody else's", async () => {
  const [flo, gus] = [await newUser(space.api, 'flo'), await newUser(space.api, 'gus')];
  const users = ['gus', ...Array(120).fill('flo')];
  await Promise.all(
    users.map((user) => space.perform(notifyUser, { user, title: 'Wind', body: 'Up' })),
  );
  expect(await succeed(flo.api.post('/notifications/read'))).toEqual({ marked: 120 });
  expect(await inbox(flo, 'status=unread')).toEqual([]);
  expect(await inbox(gus, 'status=unread')).toHaveLength(1);
});

it("lists channels, but not another user's own", async () => {
  const hal = await newUser(space.api, 'hal');
  for (const channelId of ['loft', 'loft', 'personal']) {
    await space.perform(postChannelMessage, { channelId, content: 'Sacks' });
  }
  expect(await succeed(hal.api.get('/channels'))).toMatchObject({
    channels: [{ id: 'loft', messages: 2 }],
    total: 1,
  });
  const { total, nextCursor } = await succeed(space.api.get('/channels?limit=1'));
  const rest = await succeed(space.api.get(`/channels?cursor=${nextCursor}`));
  expect([total, rest.channels]).toMatchObject([2, [{ id: 'loft' }]]);
});
