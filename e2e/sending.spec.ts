import { randomUUID } from 'node:crypto';
import { Refusal, sendEmail, sendSlack, sendSms } from '@playbus/contracts';
import { type MockServer, startMockServer } from './harness';
import { succeed } from './harness/assertions';
import { newUser } from './harness/entities';
import { type Neighbour, startBesidePlaybus, type Workspace } from './harness/neighbour';
import { type MailServer, startMailServer } from './harness/smtp-server';

const letter = { to: ['ada@orchard.test'], subject: 'Pears', body: 'They are ripe.' };
const post = { channel: '#harvest', text: 'Crates are in' };
const text = { to: '+1 (202) 555-0143', body: 'Frost tonight & +3° by 9' };

function expectFailure(answer, naming: string, transient = false) {
  expect(answer).toBeInstanceOf(Refusal);
  expect(answer.message).toContain(naming);
  expect(answer.kind === 'transient').toBe(transient);
}

describe('with every channel set up', () => {
  let mail: MailServer;
  let provider: MockServer;
  let beside: Neighbour;
  let space: Workspace;

  beforeAll(async () => {
    [mail, provider] = await Promise.all([startMailServer(), startMockServer()]);
    beside = await startBesidePlaybus({
      PLAYBUS_ALLOW_HOSTS: '',
      PLAYBUS_SMTP_URL: mail.url,
      PLAYBUS_MAIL_FROM: 'Orchard <desk@orchard.test>',
      PLAYBUS_SLACK_URL: `${provider.url}/api/`,
      PLAYBUS_SLACK_TOKEN: 'bot-token',
      PLAYBUS_TWILIO_URL: provider.url,
      PLAYBUS_TWILIO_ACCOUNT_SID: 'AC01',
      PLAYBUS_TWILIO_AUTH_TOKEN: 'sms-token',
      PLAYBUS_SMS_FROM: '+12025550100',
    });
  });
  beforeEach(async () => {
    space = await beside.newWorkspace();
    mail.messages.length = provider.requests.length = 0;
    mail.refusals.clear();
  });
  afterAll(() => Promise.all([beside?.stop(), mail.stop(), provider.stop()]));

  const logged = async (type: string) =>
    (await succeed(space.api.get(`/events?type=${type}`))).events;

  describe('an email', () => {
    it('arrives as written, with no trace of bcc', async () => {
      const { messageId } = await space.perform(sendEmail, {
        to: ['"Núñez, Ada" <ada@orchard.test>, bo@orchard.test'],
        cc: ['cy@orchard.test'],
        bcc: ['di@orchard.test'],
        replyTo: 'office@orchard.test',
        subject: 'Äpfel 🍏',
        body: 'One\n.\nTwo',
        html: '<p>One</p>',
      });
      expect(mail.messages).toMatchObject([
        {
          messageId,
          subject: 'Äpfel 🍏',
          text: 'One\n.\nTwo',
          html: '<p>One</p>',
          from: { value: [{ name: 'Orchard', address: 'desk@orchard.test' }] },
          to: { value: [{ name: 'Núñez, Ada' }, { address: 'bo@orchard.test' }] },
          replyTo: { text: 'office@orchard.test' },
        },
      ]);
      const { recipients, headerLines } = mail.messages[0]!;
      expect(recipients.map((address) => address.slice(0, 2)).sort()).toEqual([
        'ad',
        'bo',
        'cy',
        'di',
      ]);
      expect(JSON.stringify(headerLines)).not.toContain('di@');
    });

    it('goes once per key, and its event holds nothing of it', async () => {
      const key = randomUUID();
      const send = () => space.perform(sendEmail, letter, { key, proposalId: key });
      const answers = [...(await Promise.all([send(), send(), send()])), await send()];
      const sent = { messageId: `<${key}@orchard.test>` };
      expect(answers).toEqual(Array(4).fill(sent));
      expect(mail.messages).toHaveLength(1);
      expect((await logged('email.send.completed')).map(({ data }) => data)).toEqual([sent]);
      expect(await logged('email.send.validated')).toHaveLength(1);
    });

    it.each([
      [{ subject: 'Hi\r\nBcc: x@orchard.test' }, 'subject cannot hold a line break'],
      [{ to: ['ada@orchard.test\nx@orchard.test'] }, 'to cannot hold a line break'],
      [{ from: 'A\r <a@orchard.test>' }, 'from cannot hold a line break'],
      [{ cc: ['nobody'] }, '"nobody", which is not an email address'],
      [{ to: [''] }, 'not an email address'],
      [{ to: [] }, 'at least one address'],
    ])('fails for good with %j', async (change, reason) => {
      expectFailure(await space.perform(sendEmail, { ...letter, ...change }), reason);
      expect(mail.messages).toEqual([]);
    });

    it.each([
      [451, true],
      [550, false],
    ])('is not logged as sent when the server answers %i', async (code, transient) => {
      mail.refusals.set('ada@orchard.test', code);
      expectFailure(await space.perform(sendEmail, letter), `ada@orchard.test (${code}`, transient);
      expect(await logged('email.send.completed')).toEqual([]);
    });

    it('says whom it missed, and a repeat goes to them alone', async () => {
      const key = randomUUID();
      const send = () => space.perform(sendEmail, { ...letter, cc: ['bo@orchard.test'] }, { key });
      mail.refusals.set('bo@orchard.test', 450);
      expectFailure(await send(), 'It went only to ada@orchard.test', true);
      mail.refusals.set('bo@orchard.test', 550);
      expectFailure(await send(), 'It went only to ada@orchard.test');
      expect(await logged('email.send.completed')).toEqual([]);
      mail.refusals.clear();
      const { messageId } = await send();
      expect(mail.messages).toMatchObject([
        { messageId, recipients: ['ada@orchard.test'] },
        { messageId, recipients: ['bo@orchard.test'] },
      ]);
    });
  });

  describe('a Slack message', () => {
    it('is posted once per key', async () => {
      provider.answer(() => ({ body: { ok: true, channel: 'C7', ts: '17.0001' } }));
      const key = randomUUID();
      const send = () => space.perform(sendSlack, { ...post, threadTs: '16.5' }, { key });
      expect([await send(), await send()]).toEqual(Array(2).fill({ channel: 'C7', ts: '17.0001' }));
      expect(provider.requests).toMatchObject([
        {
          path: '/api/chat.postMessage',
          headers: { authorization: 'Bearer bot-token' },
          body: { ...post, thread_ts: '16.5' },
        },
      ]);
    });

    it.each([
      [{ body: { ok: false, error: 'channel_not_found' } }, 'channel_not_found', false],
      [{ body: { ok: false, error: 'missing_scope', needed: 'chat:write' } }, 'chat:write', false],
      [{ body: { ok: false, error: 'internal_error' } }, 'internal_error', true],
      [{ status: 502, body: 'Bad gateway' }, '502', true],
      [{ body: '<html>Sign in</html>' }, 'Sign in', false],
    ])('is not sent when the answer is %j', async (answer, reason, transient) => {
      provider.answer(() => answer);
      expectFailure(await space.perform(sendSlack, post), reason, transient);
      expect(await logged('slack.send.completed')).toEqual([]);
    });

    it('passes on how long to wait, and outlasts a dropped connection', async () => {
      const body = { ok: false, error: 'ratelimited' };
      provider.answer(() => ({ status: 429, headers: { 'retry-after': '42' }, body }));
      expect(await space.perform(sendSlack, post)).toMatchObject({
        kind: 'transient',
        retryAfterMs: 42_000,
      });
      provider.answer((_request, response) => void response.destroy());
      expectFailure(await space.perform(sendSlack, post), provider.host, true);
    });

    it('is refused where Slack would cut it', async () => {
      expectFailure(await space.perform(sendSlack, { ...post, text: 'x'.repeat(40_001) }), '40000');
      expect(provider.requests).toEqual([]);
    });
  });

  describe('an SMS', () => {
    it("goes out as Twilio's form", async () => {
      provider.answer(() => ({ status: 201, body: { sid: 'SM5', status: 'queued' } }));
      expect(await space.perform(sendSms, text)).toEqual({ sid: 'SM5' });
      const request = provider.requests[0]!;
      expect(request.path).toBe('/2010-04-01/Accounts/AC01/Messages.json');
      expect(request.headers.authorization).toBe(`Basic ${btoa('AC01:sms-token')}`);
      expect(Object.fromEntries(new URLSearchParams(request.text))).toEqual({
        To: '+12025550143',
        From: '+12025550100',
        Body: text.body,
      });
    });

    it.each([
      [400, { code: 21610, message: 'Opted out' }, '(error 21610): Opted out', false],
      [429, { code: 20429, message: 'Slow down' }, '20429', true],
      [
        201,
        { sid: 'SM6', status: 'failed', error_code: 30006, error_message: 'Landline' },
        'Landline',
        false,
      ],
    ])('is not sent when Twilio answers %i %j', async (status, body, reason, transient) => {
      provider.answer(() => ({ status, body }));
      expectFailure(await space.perform(sendSms, text), reason, transient);
    });

    it('needs a country code, and a body that fits', async () => {
      expectFailure(await space.perform(sendSms, { ...text, to: '555 0143' }), 'country code');
      expectFailure(await space.perform(sendSms, { ...text, body: 'x'.repeat(1601) }), '1600');
      expect(provider.requests).toEqual([]);
    });
  });

  it("the feed tells in words what happened, and of others' sends only to admins", async () => {
    const [ines, otto] = [await newUser(space.api, 'ines'), await newUser(space.api, 'otto')];
    const tree = await succeed(
      ines.api.post('/entities', { profileSlug: 'tree', title: 'Old pear' }),
    );
    await succeed(otto.api.patch(`/entities/${tree.id}`, { properties: { age: 80 } }));
    await space.perform(sendEmail, letter, { actor: { kind: 'run', userId: ines.id } });
    await otto.api.post('/events', { type: 'sms.send.completed' });
    const feed = async (api, query = '') => succeed(api.get(`/activity?${query}`));
    const texts = async (api, query = '') =>
      (await feed(api, query)).activity.map(({ text }) => text);
    const shared = [
      'otto changed age of the tree "Old pear".',
      'ines created the tree "Old pear".',
    ];
    const all = ["A run of ines's sent an email.", ...shared];
    expect([await texts(otto.api), await texts(ines.api), await texts(space.api)]).toEqual([
      shared,
      all,
      all,
    ]);
    const { total, nextCursor } = await feed(otto.api, 'limit=1');
    expect([total, await texts(otto.api, `cursor=${nextCursor}`)]).toEqual([2, shared.slice(1)]);
  });
});

describe('with no channel set up', () => {
  let beside: Neighbour;
  beforeAll(async () => {
    beside = await startBesidePlaybus();
  });
  afterAll(() => beside.stop());

  it('each send fails for good, and names what to set', async () => {
    const { perform } = await beside.newWorkspace();
    expectFailure(await perform(sendEmail, letter), 'PLAYBUS_SMTP_URL and PLAYBUS_MAIL_FROM');
    expectFailure(await perform(sendSlack, post), 'PLAYBUS_SLACK_TOKEN');
    expectFailure(await perform(sendSms, text), 'PLAYBUS_TWILIO_ACCOUNT_SID');
  });
});
