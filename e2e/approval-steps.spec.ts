import { eventually, startMockServer, startPlaybus } from './harness';
import { applySteps, ended, inNewWorkspace, launch, ok, runIn, stepOf } from './harness/flows';
import { startMailServer } from './harness/smtp-server';
import { addMember, listed } from './proposals-setup';

let playbus, api, mock, mail;

beforeAll(async () => {
  [mock, mail] = await Promise.all([startMockServer(), startMailServer()]);
  playbus = await startPlaybus({
    env: { PLAYBUS_SMTP_URL: mail.url, PLAYBUS_MAIL_FROM: 'desk@shop.test' },
  });
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  mock.requests.length = 0;
  mail.messages.length = 0;
});
afterAll(() => Promise.all([playbus?.stop(), mock?.stop(), mail?.stop()]));

const create = (profileSlug, title, properties, id) =>
  ok(api.post('/entities', { id, profileSlug, title, properties }));
const call = (path, tool = 'fetch') => ({
  id: path,
  tool,
  method: 'POST',
  url: `${mock.url}/${path}`,
});
const paths = () => mock.requests.map(({ path }) => path);
const decide = ({ id }, verdict, body = {}, as = api) =>
  ok(as.post(`/proposals/${id}/${verdict}`, body));
const proposalIn = ({ id }, status) =>
  eventually(async () => {
    const proposal = await ok(api.get(`/proposals/${id}`));
    return proposal.status === status && proposal;
  });

async function waitingRun(playbookId) {
  const runId = await launch(api, playbookId);
  await runIn(api, runId, 'waiting_for_approval');
  return { runId, proposals: await listed(api, 'proposals', `runId=${runId}`) };
}

const QUIET_DEALS = `
name: Revive quiet deals
templates:
  check_in:
    subject: Where are we with {{ deal_name }}?
    body: Dear {{ contact.title }}, shall we pick up {{ deal_name }} again?
steps:
  - tool: query_collection
    collection: deals
    filter: stage = 'open' AND days_since_last_call >= 21
  - tool: query_collection
    collection: contacts
    filter: id IN {{ step1.deals[*].contact_id }}
  - tool: draft_for_approval
    template: check_in
    recipient: '{{ step2.contact.email }}'
    owner: '{{ step1.deal.owner }}'
    context: { deal_name: '{{ step1.deal.title }}' }
guardrails:
  risk_tier: draft_and_approve
  rate_limit_per_user: 10/day
  exclude_recipients_in: [do_not_contact]
`;

it('drafts once per quiet deal within the guardrails, and sends only what is approved', async () => {
  const owners = await Promise.all(
    ['ada', 'bo', 'cy'].map((handle) => addMember(api, handle, 'member')),
  );
  // Ada has deals 0 to 19, Bo 20 to 31, and Cy the rest. Every fourth had a call lately.
  const ownerOf = (n) => (n < 20 ? 0 : n < 32 ? 1 : 2);
  const numbers = [...Array(40).keys()];
  for (const n of numbers.toReversed())
    await create('contact', `Person ${n}`, { email: `p${n}@client.test` }, `c${n}`);
  for (const n of numbers) {
    const last_call = new Date(Date.now() - (n % 4 === 0 ? 2 : 30) * 86_400_000).toISOString();
    await create('deal', `Deal ${n}`, {
      stage: 'open',
      last_call,
      contact_id: `c${n}`,
      owner: ['ada', 'bo', 'cy'][ownerOf(n)],
    });
  }
  await create('do_not_contact', 'Opted out', { email: 'P21@Client.test' });
  const [{ id }] = (await ok(api.post('/apply', { source: QUIET_DEALS }))).results;

  const run = await ended(api, await launch(api, id));
  expect(run).toMatchObject({ status: 'completed', error: null });
  const drafts = await listed(api, 'proposals');
  const numberOf = ({ recipient }) => Number(/\d+/.exec(recipient)[0]);
  expect(
    owners.map((owner) => drafts.filter(({ ownerId }) => ownerId === owner.id).length),
  ).toEqual([10, 8, 6]);
  expect(new Set(drafts.map(numberOf)).size).toBe(24);
  for (const draft of drafts) {
    const n = numberOf(draft);
    expect([n % 4 === 0, n === 21, draft.ownerId]).toEqual([false, false, owners[ownerOf(n)].id]);
    expect(draft.action.args).toEqual({
      to: [`p${n}@client.test`],
      subject: `Where are we with Deal ${n}?`,
      body: `Dear Person ${n}, shall we pick up Deal ${n} again?`,
    });
    expect(draft.reasoning.records.map(({ title }) => title)).toEqual([`Deal ${n}`, `Person ${n}`]);
  }
  const blocked = run.steps.filter(({ output }) => output?.status === 'blocked');
  expect(blocked.map(({ output }) => output.code).toSorted()).toEqual([
    ...Array(5).fill('rate_limited'),
    'recipient_excluded',
  ]);

  expect((await ended(api, await launch(api, id))).status).toBe('completed');
  expect(await listed(api, 'proposals')).toHaveLength(24);

  const [wanted, late] = [33, 34].map((n) => drafts.find((draft) => numberOf(draft) === n));
  await create('do_not_contact', 'Opted out since', { email: late.recipient });
  await owners[2].api.post(`/proposals/${late.id}/approve`, {});
  await proposalIn(late, 'approval_failed');
  await decide(wanted, 'approve', {}, owners[2].api);
  const outside = () =>
    mail.messages.filter(({ recipients }) => recipients.join().includes('@client.test'));
  await eventually(() => outside().length > 0);
  expect(
    outside().map(({ recipients, subject, text }) => ({
      to: recipients,
      subject,
      body: text.trimEnd(),
    })),
  ).toEqual([wanted.action.args]);
});

it("fills a workspace's template, and holds a draft whose template is unknown until it is edited", async () => {
  const source = [
    { kind: 'constants', name: 'Shop', values: { shop: 'Spokes' } },
    {
      kind: 'template',
      name: 'Welcome',
      subject: 'From {{ shop }}',
      body: 'Ask {{ user.handle }}.',
    },
  ];
  await ok(
    api.post('/apply', { source: source.map((one) => JSON.stringify(one)).join('\n---\n') }),
  );
  const ada = await addMember(api, 'ada', 'developer');
  const draft = (template) => ({
    tool: 'draft_for_approval',
    template,
    recipient: `${template}@client.test`,
  });
  await ended(
    api,
    await launch(ada.api, await applySteps(api, [draft('welcome'), draft('farewell')])),
  );
  const [unknown, known] = await listed(api, 'proposals');
  expect(known.action.args).toMatchObject({ subject: 'From Spokes', body: 'Ask ada.' });
  expect((await api.post(`/proposals/${unknown.id}/approve`, {})).text).toContain('must be edited');
  await decide(unknown, 'approve', { args: { body: 'Goodbye.' } });
  await eventually(() =>
    expect(mail.to('farewell@client.test')).toMatchObject([
      { text: expect.stringContaining('Goodbye.') },
    ]),
  );
});

it('resumes at a gate, and needs no second approval for what it showed', async () => {
  const id = await applySteps(api, [{ id: 'gate', approve: 'Pay?' }, call('pay', 'call_external')]);
  const { runId, proposals } = await waitingRun(id);
  expect(proposals[0].action.args).toMatchObject({
    message: 'Pay?',
    next: { args: { url: `${mock.url}/pay` } },
  });
  expect(paths()).toEqual([]);
  await decide(proposals[0], 'approve', { note: 'Fine.' });
  const run = await ended(api, runId);
  expect([run.status, paths()]).toEqual(['completed', ['/pay']]);
  expect(stepOf(run, 'gate').output).toMatchObject({ status: 'approved', note: 'Fine.' });
});

it('ends a run whose gate is rejected, or expires', async () => {
  const { runId, proposals } = await waitingRun(
    await applySteps(api, [{ require_approval: true, instructions: 'Pay?' }, call('pay')]),
  );
  await decide(proposals[0], 'reject', { note: 'Too much.' });
  expect(await ended(api, runId)).toMatchObject({
    status: 'rejected',
    error: expect.stringContaining('Too much.'),
  });
  const brief = await applySteps(api, [{ approve: 'Pay?', expires: '1s' }, call('pay')]);
  expect(await ended(api, await launch(api, brief))).toMatchObject({
    status: 'rejected',
    error: expect.stringContaining('expired'),
  });
  expect(paths()).toEqual([]);
});

it('files all the proposals of a loop, which flows can then read', async () => {
  const { runId, proposals } = await waitingRun(
    await applySteps(api, [{ each: [...Array(12).keys()], do: [call('ping', 'call_external')] }]),
  );
  expect(proposals).toHaveLength(12);
  await Promise.all(proposals.map((one, index) => decide(one, index < 2 ? 'reject' : 'approve')));
  expect([(await ended(api, runId)).status, paths().length]).toEqual(['completed', 10]);
  const report = await applySteps(api, [
    { tool: 'proposals_query', status: 'rejected' },
    { tool: 'query_collection', collection: 'AgentAction', filter: "outcome = 'approved'" },
    { end: '{{ step1.count }} and {{ step2.count }}' },
  ]);
  expect(await ended(api, await launch(api, report))).toMatchObject({
    error: null,
    message: '2 and 10',
  });
});

it('gives a parent what its child returns after approval, and closes both if it is cancelled', async () => {
  await applySteps(api, [{ approve: 'Go?' }, { end: { ok: 1 } }], { name: 'Child' });
  const parent = await applySteps(api, [{ id: 'child', playbook: 'Child' }]);
  const start = async () => {
    const runId = await launch(api, parent);
    return [runId, await eventually(async () => (await listed(api, 'proposals'))[0] ?? false)];
  };
  const [first, approved] = await start();
  await decide(approved, 'approve');
  expect(stepOf(await ended(api, first), 'child').output.lastStepOutput).toEqual({ ok: 1 });

  const [second, left] = await start();
  await ok(api.post(`/runs/${second}/cancel`, {}));
  expect((await ended(api, left.runId)).status).toBe('cancelled');
  await proposalIn(left, 'withdrawn');
});

it('finishes a waiting run on its own version', async () => {
  const name = 'Changing';
  const id = await applySteps(api, [{ approve: 'Go?' }, call('old')], { name });
  const old = await waitingRun(id);
  await applySteps(api, [{ approve: 'Go?' }], { name });
  for (const [{ runId, proposals }, version] of [
    [old, 1],
    [await waitingRun(id), 2],
  ]) {
    await decide(proposals[0], 'approve');
    expect(await ended(api, runId)).toMatchObject({ status: 'completed', version });
  }
  expect(paths()).toEqual(['/old']);
});
