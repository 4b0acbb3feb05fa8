// Playbooks that draft, send and ask, with a real mail server.
import { randomUUID } from 'node:crypto';
import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { ended, inNewWorkspace, launch, ok, runIn } from './harness/flows';
import { type MailServer, startMailServer } from './harness/smtp-server';
import { addMember, addNote, applyPlaybook, listed, refusalOf } from './proposals-setup';

let playbus: Playbus;
let mail: MailServer;
let admin: Api;

beforeAll(async () => {
  mail = await startMailServer();
  const env = {
    PLAYBUS_SMTP_URL: mail.url,
    PLAYBUS_MAIL_FROM: 'desk@shop.test',
    PLAYBUS_PUBLIC_URL: 'https://playbus.test',
  };
  playbus = await startPlaybus({ env });
});
afterAll(async () => {
  await playbus?.stop();
  await mail?.stop();
});
beforeEach(async () => {
  admin = await inNewWorkspace(playbus.api);
});

const add = (profileSlug: string, id: string, properties: object) =>
  ok(admin.post('/entities', { id, profileSlug, title: id, properties }));
const address = () => `${randomUUID()}@client.test`;
const send = (to: string) => ({ tool: 'send_email', to, subject: 'Hello', body: 'There' });
const outcomes = async (query: string) =>
  (await listed(admin, 'actions', query)).map(({ outcome }) => outcome);

async function waitingProposal(runId: string) {
  await runIn(admin, runId, 'waiting_for_approval');
  return (await listed(admin, 'proposals', `runId=${runId}`))[0];
}

it('drafts for each quiet deal within its limits, and sends only what is approved', async () => {
  const owners = [];
  for (const handle of ['ada', 'bo', 'cy']) owners.push(await addMember(admin, handle, 'member'));
  for (let n = 0; n < 40; n++) {
    await add('contact', `c${n}`, { email: `c${n}@client.test` });
    const owner = owners[n < 20 ? 0 : n < 32 ? 1 : 2].id;
    await add('deal', `d${n}`, { contact_id: `c${n}`, owner, quiet: n % 4 !== 3 });
  }
  await add('do_not_contact', 'no', { email: 'C32@Client.test' });
  const playbook = await applyPlaybook(admin, {
    templates: { nudge: { subject: 'About {{ name }}', body: 'Any news on {{ name }}?' } },
    steps: [
      { tool: 'query_collection', collection: 'deals', filter: 'quiet = true' },
      {
        tool: 'query_collection',
        collection: 'contacts',
        filter: 'id IN {{ step1.deals[*].contact_id }}',
      },
      {
        tool: 'draft_for_approval',
        template: 'nudge',
        context: { name: '{{ step1.deal.title }}' },
        recipient: '{{ step2.contact.email }}',
        owner: '{{ step1.deal.owner }}',
      },
    ],
    guardrails: {
      risk_tier: 'draft_and_approve',
      rate_limit_per_user: '10/day',
      exclude_recipients_in: ['do_not_contact'],
    },
  });
  const run = () => launch(admin, playbook).then((id) => ended(admin, id));
  expect((await run()).status).toBe('completed');
  await run();

  // Of 15, 9 and 6 quiet deals.
  const inboxes = await Promise.all(owners.map(({ api }) => listed(api, 'proposals')));
  expect(inboxes.map(({ length }) => length)).toEqual([10, 9, 5]);
  for (const { recipient, reasoning, action } of inboxes.flat()) {
    const deal = reasoning.records.find(({ profileSlug }) => profileSlug === 'deal').id;
    expect(recipient).toBe(`c${deal.slice(1)}@client.test`);
    expect(action.args.subject).toBe(`About ${deal}`);
  }
  expect(await outcomes('outcome=duplicate')).toHaveLength(24);
  expect(await outcomes('outcome=rate_limited')).toHaveLength(10);
  expect((await listed(admin, 'actions', 'outcome=blocked'))[0].reason).toBe(
    'c32@client.test is listed in do_not_contact (exclude_recipients_in).',
  );
  // The owners get their notices by mail too, a few seconds after the drafts.
  const toClients = () =>
    mail.messages.filter(({ recipients }) => !recipients.join().endsWith('@staff.test'));
  expect(toClients()).toEqual([]);

  const { api } = owners[1];
  const [listedSince, wanted] = inboxes[1];
  await add('do_not_contact', 'late', { email: listedSince.recipient });
  const args = { bcc: listedSince.recipient };
  expect(refusalOf(await api.post(`/proposals/${wanted.id}/approve`, { args }))).toBe(
    '403 recipient_excluded',
  );
  await ok(api.post('/proposals/approve', { ids: [listedSince.id, wanted.id] }));
  await eventually(async () => {
    expect(await ok(api.get(`/proposals/${listedSince.id}`))).toMatchObject({
      status: 'approval_failed',
      error: { code: 'recipient_excluded' },
    });
    expect((await ok(api.get(`/proposals/${wanted.id}`))).performedAt).toBeDefined();
  });
  expect(toClients()).toMatchObject([
    { recipients: [wanted.recipient], subject: wanted.action.args.subject },
  ]);
  expect(toClients()[0].text?.trim()).toBe(wanted.action.args.body);
});

it('has a send wait, and go as it was edited', async () => {
  const [to, instead] = [address(), address()];
  const runId = await launch(admin, await applyPlaybook(admin, { steps: [send(to)] }));
  const { id } = await waitingProposal(runId);
  await ok(admin.post(`/proposals/${id}/approve`, { args: { to: instead, body: 'Better' } }));
  expect((await ended(admin, runId)).status).toBe('completed');
  expect([mail.to(to), mail.to(instead)]).toMatchObject([[], [{ text: 'Better\n' }]]);
  expect(await listed(admin, 'events', 'type=email.send.validated')).toHaveLength(1);
});

it.each([
  ['rejected', 'rejected', (id: string) => `/proposals/${id}/reject`],
  ['withdrawn', 'cancelled', (_: string, runId: string) => `/runs/${runId}/cancel`],
])('sends nothing once its proposal is %s', async (status, runStatus, path) => {
  const to = address();
  const runId = await launch(admin, await applyPlaybook(admin, { steps: [send(to)] }));
  const { id } = await waitingProposal(runId);
  await ok(admin.post(path(id, runId)));
  expect((await ended(admin, runId)).status).toBe(runStatus);
  await eventually(async () => (await ok(admin.get(`/proposals/${id}`))).status === status);
  expect(refusalOf(await admin.post(`/proposals/${id}/approve`))).toBe(`409 already_${status}`);
  expect(mail.to(to)).toEqual([]);
});

it('keeps an approval for the retry of a send that failed', async () => {
  const to = address();
  mail.refusals.set(to, 550);
  const runId = await launch(admin, await applyPlaybook(admin, { steps: [send(to)] }));
  const path = `/proposals/${(await waitingProposal(runId)).id}`;
  await ok(admin.post(`${path}/approve`));
  await runIn(admin, runId, 'failed');
  expect((await ok(admin.get(path))).status).toBe('approval_failed');
  mail.refusals.delete(to);
  await ok(admin.post(`/runs/${runId}/retry`));
  await runIn(admin, runId, 'completed');
  expect((await ok(admin.get(path))).status).toBe('approved');
  expect(mail.to(to)).toHaveLength(1);
});

it("lets a gate's approver cover the next send, and no other", async () => {
  const [first, second] = [address(), address()];
  const starter = await addMember(admin, 'sam', 'member');
  const finance = await addMember(admin, 'fin', 'member');
  const steps = [{ approve: 'Write?', approvers: ['fin'] }, send(first), send(second)];
  const runId = await launch(starter.api, await applyPlaybook(admin, { steps }));
  const gate = await waitingProposal(runId);
  expect(gate).toMatchObject({ summary: 'Write?', recipient: first });

  const notice = await eventually(() => mail.to('fin@staff.test')[0] ?? false);
  const links = [...`${notice.text}`.matchAll(/https:\/\/playbus\.test(\S+)/g)];
  expect(links).not.toEqual([]);
  for (const [, path] of links) {
    for (const method of ['GET', 'HEAD']) await finance.api.raw(method, path);
  }
  expect((await ok(admin.get(`/proposals/${gate.id}`))).status).toBe('pending');
  const approve = `/proposals/${gate.id}/approve`;
  expect(refusalOf(await starter.api.post(approve))).toBe('403 not_an_approver');
  await ok(finance.api.post(approve));
  await eventually(async () => {
    expect(await listed(admin, 'proposals')).toMatchObject([{ recipient: second }]);
  });
  expect([mail.to(first).length, mail.to(second).length]).toEqual([1, 0]);
});

it('ends a run whose gate expires', async () => {
  const steps = [{ approve: 'Now?', expires: '1s' }, send(address())];
  const runId = await launch(admin, await applyPlaybook(admin, { steps }));
  expect((await ended(admin, runId)).status).toBe('rejected');
  expect(await outcomes(`runId=${runId}`)).toEqual(['expired']);
});

it('sends a draft with an unknown template only once it is written', async () => {
  const recipient = address();
  const draft = { tool: 'draft_for_approval', template: 'lost', recipient, context: { sum: 5 } };
  await ended(admin, await launch(admin, await applyPlaybook(admin, { steps: [draft] })));
  const [{ id, context }] = await listed(admin, 'proposals');
  expect(context).toEqual({ sum: 5 });
  const approve = (args?: object) => admin.post(`/proposals/${id}/approve`, { args });
  expect(refusalOf(await approve())).toBe('400 edit_required');
  expect(refusalOf(await approve({ subject: 'Five' }))).toBe('400 edit_required');
  await ok(approve({ body: 'You owe 5.' }));
  await eventually(() => mail.to(recipient).length === 1);
});

it('sends exactly 3 from 50 runs at once, and lets a flow read that', async () => {
  const to = address();
  await ok(admin.post('/policy/rules', { verb: 'email.send', tier: 'auto' }));
  const guardrails = { rate_limit_per_recipient: '3/day' };
  const playbook = await applyPlaybook(admin, { steps: [send(to)], guardrails });
  const runs = await Promise.all(
    Array.from({ length: 50 }, async () => ended(admin, await launch(admin, playbook))),
  );
  expect(runs.filter(({ status }) => status === 'blocked_by_policy')).toHaveLength(47);
  expect(mail.to(to)).toHaveLength(3);

  const filter = `recipient = '${to}' AND outcome = 'auto_executed' AND age_days < 7`;
  const steps = [
    { tool: 'query_collection', collection: 'AgentAction', filter },
    { end: 'Sent {{ step1.count }}' },
  ];
  const reader = await launch(admin, await applyPlaybook(admin, { steps }));
  expect((await ended(admin, reader)).message).toBe('Sent 3');
});

describe('policy rules', () => {
  it("free one playbook's sends, but not when an agent starts it", async () => {
    const to = address();
    const playbook = await applyPlaybook(admin, { steps: [send(to)] });
    const other = await applyPlaybook(admin, { steps: [send(to)] });
    const rule = { verb: 'email.send', tier: 'auto', playbook };
    const boss = await addMember(admin, 'boss', 'admin');
    const agent = (await boss.key('agent')).api;
    expect(refusalOf(await agent.post('/policy/rules', rule))).toBe('403 agent_not_allowed');
    const { id } = await ok(boss.api.post('/policy/rules', rule));

    await runIn(admin, await launch(admin, playbook), 'completed');
    await waitingProposal(await launch(admin, other));
    const drafted = await launch(agent, playbook);
    await ok(admin.post(`/proposals/${drafted}/approve`));
    await waitingProposal(drafted);
    await ok(admin.delete(`/policy/rules/${id}`));
    await waitingProposal(await launch(admin, playbook));
    expect(mail.to(to)).toHaveLength(1);
  });

  it('hold a send, which goes by itself unless it is undone', async () => {
    const [stopped, released] = [address(), address()];
    const holdFor = (undoWindowSeconds: number) =>
      ok(
        admin.post('/policy/rules', {
          verb: 'email.send',
          tier: 'auto_with_undo',
          undoWindowSeconds,
        }),
      );
    await holdFor(3600);
    const first = await launch(admin, await applyPlaybook(admin, { steps: [send(stopped)] }));
    const held = await waitingProposal(first);
    expect((await ok(admin.post(`/actions/${held.id}/undo`))).outcome).toBe('undone');
    expect((await ended(admin, first)).status).toBe('rejected');

    await holdFor(1);
    const second = await launch(admin, await applyPlaybook(admin, { steps: [send(released)] }));
    await runIn(admin, second, 'completed');
    expect([mail.to(stopped).length, mail.to(released).length]).toEqual([0, 1]);
    const [{ id }] = await listed(admin, 'actions', `runId=${second}`);
    expect(refusalOf(await admin.post(`/actions/${id}/undo`))).toBe('409 undo_expired');
  });

  it('can have agents ask first, set from the command line', async () => {
    const dana = await addMember(admin, 'dana', 'admin');
    const env = { PLAYBUS_URL: playbus.url, PLAYBUS_API_KEY: (await dana.key('person')).secret };
    const policy = (...args: string[]) => playbus.cli(['policy', ...args], { env });
    expect((await policy('set', 'entity.creat', 'auto')).stderr).toContain('"entity.create"');
    await policy('set', 'entity.create', 'draft_and_approve', '--agents');
    expect((await policy('list')).stdout).toMatch(/entity\.create +draft_and_approve +agents/);
    expect((await addNote((await dana.key('agent')).api)).status).toBe('proposed');
    expect((await addNote(dana.api)).status).toBe('created');
  });
});

describe('undo', () => {
  const update = {
    tool: 'update_records',
    collection: 'notes',
    filter: 'a = 1',
    set: { a: 2, b: 2 },
  };

  async function updatedByRun(guardrails?: object) {
    const note = await addNote(admin, { a: 1, b: 1 });
    await ended(
      admin,
      await launch(admin, await applyPlaybook(admin, { steps: [update], guardrails })),
    );
    const [action] = await listed(admin, 'actions', 'verb=entity.update');
    return { path: `/entities/${note.id}`, undo: `/actions/${action.id}/undo`, action };
  }

  it("restores a run's write once, for a person, and names what was edited since", async () => {
    const { path, undo } = await updatedByRun();
    await ok(admin.patch(path, { properties: { b: 3 } }));
    const boss = await addMember(admin, 'boss', 'admin');
    const developer = await addMember(admin, 'dev', 'developer');
    expect(refusalOf(await (await boss.key('agent')).api.post(undo))).toBe('403 person_required');
    expect(refusalOf(await developer.api.post(undo))).toBe('403 not_yours');
    const { outcome, conflicts } = await ok(boss.api.post(undo));
    expect([outcome, conflicts]).toEqual(['undone', [expect.stringMatching(/b$/)]]);
    expect((await ok(admin.get(path))).properties).toEqual({ a: 1, b: 3 });
    expect(refusalOf(await admin.post(undo))).toBe('409 already_undone');
  });

  it('is refused after its window, and in the tier auto', async () => {
    const { undo, action } = await updatedByRun({ undo_window: '1s' });
    await eventually(() => Date.now() > Date.parse(action.undoUntil));
    expect(refusalOf(await admin.post(undo))).toBe('409 undo_expired');
    await ok(admin.post('/policy/rules', { verb: 'entity.update', tier: 'auto' }));
    expect(refusalOf(await admin.post((await updatedByRun()).undo))).toBe('409 not_undoable');
  });
});
