import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { expectRefusal, succeed } from './harness/assertions';
import { newUser, runSteps } from './harness/entities';
import { inNewWorkspace } from './harness/flows';

let playbus: Playbus;
let admin: Api;
let ines: { id: string; api: Api };
let otto: { id: string; api: Api };

beforeAll(async () => {
  playbus = await startPlaybus({ env: { PLAYBUS_MAX_OUTPUT_BYTES: '50000' } });
});
beforeEach(async () => {
  admin = await inNewWorkspace(playbus.api);
  ines = await newUser(admin, 'ines');
  otto = await newUser(admin, 'otto');
});
afterAll(() => playbus.stop());

const runOutput = (outputType: string, config: object) =>
  runSteps(otto.api, [{ type: 'output', data: { outputType, config } }]);

const inbox = async ({ api }: { api: Api }, query = '') =>
  (await succeed(api.get(`/notifications?${query}`))).notifications;

describe('a notification', () => {
  it("goes to the run's owner, and its event tells nothing of the text", async () => {
    const run = await runOutput('notification', { title: 'Storm', body: 'Double the lines' });
    const [notification] = await inbox(otto);
    expect(notification).toMatchObject({
      title: 'Storm',
      body: 'Double the lines',
      runId: run.id,
      readAt: null,
    });
    expect(await inbox(ines)).toEqual([]);
    const { events } = await succeed(ines.api.get('/events?type=notification.*'));
    expect(events.map(({ type, data }) => [type, data])).toEqual([
      ['notification.created.completed', { notificationId: notification.id, userId: otto.id }],
    ]);
  });

  it('is not sent again on the same day, with dedupe', async () => {
    const tell = (title: string) => runOutput('notification', { title, dedupe: true });
    const runs = await Promise.all([tell('Fog'), tell('Fog'), tell('Ice')]);
    const sent = await inbox(otto);
    // The day may have ended between the two.
    const days = new Set(
      runs.flatMap((run) => [run.startedAt, run.completedAt]).map((at) => at.slice(0, 10)),
    );
    if (days.size === 1) expect(sent.map(({ title }) => title).sort()).toEqual(['Fog', 'Ice']);
    const suppressed = runs.filter((run) => run.steps.at(-1).output.status === 'suppressed');
    expect(suppressed).toHaveLength(3 - sent.length);
  });

  it('goes to a user who is named by id, handle or email, and to no stranger', async () => {
    for (const userId of [ines.id, 'ines', 'ines@example.com'])
      await runOutput('notification', { userId, body: 'Tide' });
    expect(await inbox(ines)).toHaveLength(3);
    const run = await runOutput('notification', { userId: 'nobody', body: 'Tide' });
    expect(run).toMatchObject({ status: 'failed', error: expect.stringContaining('nobody') });
    await eventually(async () =>
      expect(await inbox(otto)).toMatchObject([{ title: expect.stringContaining('are failing') }]),
    );
  });

  it('is marked read once, and only by its user', async () => {
    await runOutput('notification', { body: 'First' });
    await runOutput('notification', { body: 'Second' });
    const [, { id }] = await inbox(otto);
    const path = `/notifications/${id}/read`;
    expectRefusal(await ines.api.post(path), 404, id);
    expectRefusal(await otto.api.post('/notifications/nonsense/read'), 404, 'nonsense');
    const read = await succeed(otto.api.post(path));
    expect(read.readAt).toEqual(expect.any(String));
    expect(await succeed(otto.api.post(path))).toEqual(read);
    expect((await inbox(otto))[1]).toEqual(read);
    expect(await inbox(otto, 'status=unread')).toMatchObject([{ body: 'Second' }]);
  });
});

describe('a channel', () => {
  it("shows a step's message to everyone in the workspace, and to no other", async () => {
    const run = await runOutput('channel_message', { channelId: 'quay', content: 'Crane is free' });
    expect((await succeed(ines.api.get('/channels/quay/messages'))).messages).toMatchObject([
      { content: 'Crane is free', userId: otto.id, runId: run.id },
    ]);
    expect(
      (await ines.api.get('/events?type=channel_message.created.completed')).body.events,
    ).toMatchObject([{ data: { channelId: 'quay', content: 'Crane is free' } }]);
    const other = await inNewWorkspace(playbus.api);
    expect((await other.get('/channels/quay/messages')).body.total).toBe(0);
  });

  it('keeps a personal one to its user', async () => {
    const { channelId } = await succeed(
      otto.api.post('/channels/personal/messages', { content: 'Locker code' }),
    );
    expect(channelId).toBe(`user:${otto.id}`);
    expect((await otto.api.get('/channels/personal/messages')).body.total).toBe(1);
    expect((await ines.api.get('/channels/personal/messages')).body.total).toBe(0);
    expectRefusal(await ines.api.get(`/channels/${channelId}/messages`), 404, channelId);
    expect((await ines.api.get('/events')).text).not.toContain('Locker');
  });

  it('ends a page of long messages early, and leads on to the rest', async () => {
    for (const letter of 'abc')
      await succeed(admin.post('/channels/quay/messages', { content: letter.repeat(20_000) }));
    const first = await succeed(admin.get('/channels/quay/messages'));
    const rest = await succeed(admin.get(`/channels/quay/messages?cursor=${first.nextCursor}`));
    expect([first.total, first.messages.length, rest.messages.length, rest.nextCursor]).toEqual([
      3,
      2,
      1,
      null,
    ]);
  });

  it('refuses bad input by name, and posts a repeat once', async () => {
    expectRefusal(await admin.post('/channels/quay/messages', { content: ' ' }), 400, 'content');
    expectRefusal(
      await admin.post(`/channels/${'q'.repeat(251)}/messages`, { content: 'Hi' }),
      400,
      'channelId',
    );
    expectRefusal(
      await admin.post('/channels/quay/messages', { content: 'x'.repeat(1_100_000) }),
      413,
      'PLAYBUS_MAX_EVENT_BYTES',
    );
    const post = () =>
      succeed(
        admin
          .withHeaders({ 'idempotency-key': 'k' })
          .post('/channels/quay/messages', { content: 'Hi' }),
      );
    expect(await post()).toEqual(await post());
    expect((await admin.get('/channels/quay/messages')).body.total).toBe(1);
  });
});
