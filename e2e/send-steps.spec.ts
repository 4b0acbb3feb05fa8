import { startMockServer, startPlaybus } from './harness';
import { applySteps, ended, launch, ok, runIn, stepOf } from './harness/flows';

let playbus, provider;

beforeAll(async () => {
  provider = await startMockServer(({ path }) =>
    path.includes('chat.postMessage')
      ? { body: { ok: true, channel: 'C1', ts: '1.2' } }
      : { status: 201, body: { sid: 'SM1', status: 'queued' } },
  );
  playbus = await startPlaybus({
    env: {
      PLAYBUS_SLACK_URL: `${provider.url}/api/`,
      PLAYBUS_SLACK_TOKEN: 'bot-token',
      PLAYBUS_TWILIO_URL: provider.url,
      PLAYBUS_TWILIO_ACCOUNT_SID: 'AC01',
      PLAYBUS_TWILIO_AUTH_TOKEN: 'sms-token',
      PLAYBUS_SMS_FROM: '+12025550100',
    },
  });
});
beforeEach(() => {
  provider.requests.length = 0;
});
afterAll(() => Promise.all([playbus?.stop(), provider?.stop()]));

/** Runs one step that sends, approves it, and gives its output. */
async function approvedSend(step) {
  const { api } = playbus;
  const playbookId = await applySteps(api, [{ id: 'send', ...step }], {
    variables: { note: { type: 'any' } },
  });
  const id = await launch(api, playbookId, { params: { note: '<!channel> & frost' } });
  await runIn(api, id, 'waiting_for_approval');
  expect(provider.requests).toEqual([]);
  const [proposal] = (await ok(api.get('/proposals'))).proposals;
  await ok(api.post(`/proposals/${proposal.id}/approve`));
  const run = await ended(api, id);
  expect(run).toMatchObject({ status: 'completed', error: null });
  return stepOf(run, 'send').output;
}

it('posts to Slack once approved, where a value mentions nobody', async () => {
  const output = await approvedSend({
    tool: 'send_slack',
    channel: '#harvest',
    text: 'Note: ${note}',
  });
  expect(output).toMatchObject({ ts: '1.2' });
  expect(provider.requests).toMatchObject([
    { body: { channel: '#harvest', text: 'Note: &lt;!channel&gt; &amp; frost' } },
  ]);
});

it('sends a text message once approved', async () => {
  const output = await approvedSend({ tool: 'send_sms', to: '+12025550143', body: '${note}' });
  expect(output).toMatchObject({ sid: 'SM1' });
  const forms = provider.requests.map(({ text }) => Object.fromEntries(new URLSearchParams(text)));
  expect(forms).toMatchObject([{ To: '+12025550143', Body: '<!channel> & frost' }]);
});
