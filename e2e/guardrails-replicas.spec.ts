// Two replicas of governance, asked over the bus as execution and the gateway ask them.
import { randomUUID } from 'node:crypto';
import type { Bus } from '@playbus/bus';
import {
  type Actor,
  authorize,
  createUser,
  decideProposal,
  type Intent,
  listActions,
  listProposals,
  type Principal,
  type ProposalDecision,
  queryActions,
  queryProposals,
  readApprovalHistory,
  readProposal,
  reportOutcome,
  type Role,
  withdrawProposals,
} from '@playbus/contracts';
import { bind, parseFilter } from '@playbus/expressions';
import { eventually } from './harness';
import { startReplicas } from './harness/governance-replicas';

const stops: (() => Promise<unknown>)[] = [];
let bus: Bus;
let operator: Principal;
let owner: Actor;
let definitionId: string;
let runId: string;
const DAY = 86_400_000;

beforeAll(async () => {
  ({ bus, operator } = await startReplicas(stops));
});
afterAll(async () => {
  for (const stop of stops.reverse()) await stop();
});
beforeEach(async () => {
  owner = await addPerson('developer');
  [definitionId, runId] = [randomUUID(), randomUUID()];
});

async function addPerson(role: Role): Promise<Actor> {
  const handle = `u${randomUUID()}`;
  const args = { handle, email: `${handle}@staff.test`, role };
  const { id } = await bus.expect(createUser, { ...operator, key: randomUUID(), args });
  return { kind: 'person', userId: id };
}

const address = () => `${randomUUID()}@shop.test`;
const email = (to = address(), more = {}) => ({ to: [to], subject: 'Hi', body: 'There', ...more });

function draft(more: Partial<Intent> = {}): Intent {
  return {
    workspaceId: operator.workspaceId,
    actor: { kind: 'run', userId: owner.userId },
    cause: { runId, rootId: runId, depth: 1 },
    key: randomUUID(),
    verb: 'email.send',
    owner: 'notifications',
    risk: 'send',
    args: email(),
    step: { definitionId, nodeId: 'send', key: 'send', definitionName: 'Nudge' },
    proposal: { waits: false },
    ...more,
  };
}

const verdictOn = async (intent: Intent): Promise<any> =>
  (await bus.expect(authorize, [intent]))[0];

async function ask(intent: Intent): Promise<string> {
  const { code, duplicate, decision } = await verdictOn(intent);
  return code ?? (duplicate ? 'duplicate' : decision);
}

/** Each in a request of its own, so that both replicas get some. */
async function tally(count: number, intent: (index: number) => Intent) {
  const counts: Record<string, number> = {};
  const answers = await Promise.all(Array.from({ length: count }, (_, n) => ask(intent(n))));
  for (const answer of answers) counts[answer] = (counts[answer] ?? 0) + 1;
  return counts;
}

async function file(more: Partial<Intent> = {}): Promise<Intent> {
  const intent = draft(more);
  expect(await ask(intent)).toBe('propose');
  return intent;
}

const as = (actor: Actor) => ({ workspaceId: operator.workspaceId, actor });
const decide = ({ key: id }: Intent, more: Partial<ProposalDecision> = {}): Promise<any> =>
  bus.ask(decideProposal, { ...as(owner), id, status: 'approved', ...more });
const read = ({ key: id }: Intent) => bus.expect(readProposal, { ...operator, id });

describe('rate limits', () => {
  it('let exactly 3 of 50 through, however the address is written', async () => {
    const to = address();
    const guardrails = { ratePerRecipient: { count: 3, windowMs: DAY } };
    const spellings = [
      () => email(to.toUpperCase()),
      () => email(`Ivo <${to}>`),
      () => email(address(), { cc: [to] }),
      () => email(address(), { bcc: [to] }),
    ];
    expect(await tally(50, (n) => draft({ guardrails, args: spellings[n % 4]() }))).toEqual({
      propose: 3,
      rate_limited: 47,
    });
    const filter = { runId, outcome: 'rate_limited', limit: 1 } as const;
    expect(await bus.expect(listActions, { ...operator, ...filter })).toMatchObject({
      total: 47,
      items: [
        { reason: `The limit of 3 in 1 day is reached for ${to} (rate_limit_per_recipient).` },
      ],
    });
  });

  it('are exact for requests of many, with repeated keys and records among them', async () => {
    const guardrails = { ratePerUser: { count: 45, windowMs: DAY } };
    const about = (record: number) =>
      draft({ guardrails, proposal: { waits: false, record: `r${record}` } });
    const twice = about(0);
    const first = await bus.expect(authorize, [twice, twice, about(0), about(1)]);
    const filed = { decision: 'propose', proposalId: twice.key };
    expect(first.slice(0, 3)).toEqual([filed, filed, { ...filed, duplicate: true }]);
    const requests = Array.from({ length: 8 }, (_, request) =>
      bus.expect(
        authorize,
        Array.from({ length: 10 }, (_, n) => about(2 + request * 10 + n)),
      ),
    );
    const verdicts = (await Promise.all(requests)).flat();
    expect(verdicts.filter(({ decision }) => decision === 'propose')).toHaveLength(43);
    expect((await bus.expect(listProposals, { ...operator, runId, limit: 1 })).total).toBe(45);
  });

  it('let as many of a request through as have left the window', async () => {
    const limited = (count: number, windowMs: number) =>
      Array.from({ length: 5 }, () => draft({ guardrails: { ratePerUser: { count, windowMs } } }));
    const filed = async (intents: Intent[]) =>
      (await bus.expect(authorize, intents)).filter(({ decision }) => decision === 'propose')
        .length;
    expect(await filed(limited(3, DAY))).toBe(3);
    expect(await filed(limited(4, DAY))).toBe(1);
    const then = Date.now();
    await eventually(() => Date.now() > then + 1);
    expect(await filed(limited(5, 1))).toBe(5);
  });

  it('hold drafts to the defaults across playbooks, unless a playbook has its own', async () => {
    const elsewhere = (more = {}) =>
      draft({ step: { definitionId: randomUUID(), nodeId: 'send' }, ...more });
    const args = email();
    expect(await tally(6, () => elsewhere({ args }))).toEqual({ propose: 3, rate_limited: 3 });
    expect(await tally(30, () => elsewhere())).toEqual({ propose: 22, rate_limited: 8 });
    const guardrails = { ratePerUser: { count: 2, windowMs: DAY } };
    expect(await tally(4, () => draft({ guardrails }))).toEqual({ propose: 2, rate_limited: 2 });
  });

  it('count a repeated action once, and make room as the window slides', async () => {
    const repeated = draft({ guardrails: { ratePerUser: { count: 2, windowMs: DAY } } });
    expect(await tally(10, () => repeated)).toEqual({ propose: 10 });
    expect(await ask({ ...repeated, key: randomUUID() })).toBe('propose');
    expect(await ask({ ...repeated, key: randomUUID() })).toBe('rate_limited');
    const guardrails = { ratePerUser: { count: 2, windowMs: 300 } };
    await eventually(async () => (await ask(draft({ guardrails }))) === 'propose');
  });

  it('count notifications by who gets them', async () => {
    const users = [owner.userId, (await addPerson('member')).userId];
    const guardrails = { ratePerRecipient: { count: 3, windowMs: DAY } };
    const notify = (n: number) =>
      draft({
        verb: 'notification.create',
        risk: 'notify',
        guardrails,
        args: { user: users[n % 2] },
      });
    expect(await tally(20, notify)).toEqual({ allow: 6, rate_limited: 14 });
  });
});

describe('proposals', () => {
  it('take one decision of twenty', async () => {
    const intent = await file();
    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        decide(intent, { status: n % 2 ? 'approved' : 'rejected' }),
      ),
    );
    const { status } = await read(intent);
    expect(answers.filter(({ code }) => code === `already_${status}`)).toHaveLength(19);
    expect(await ask(intent)).toBe(status === 'approved' ? 'allow' : 'proposal_rejected');
  });

  it('are not filed twice for a record, until the first is decided', async () => {
    const forDeal = () => draft({ proposal: { waits: false, record: 'deal-1' } });
    expect(await tally(10, forDeal)).toEqual({ propose: 1, duplicate: 9 });
    const { proposalId: key } = await verdictOn(forDeal());
    await decide({ ...forDeal(), key }, { status: 'rejected' });
    expect(await ask(forDeal())).toBe('propose');
  });

  it('put an edit through every guardrail, and stay pending if it fails one', async () => {
    const guardrails = {
      allowedRecipients: ['shop.test'],
      ratePerRecipient: { count: 1, windowMs: DAY },
    };
    const [taken, listed, free] = [address(), address(), address()];
    await file({ guardrails, args: email(taken) });
    const intent = await file({ guardrails });
    const excluded = [{ recipient: listed, kind: 'unsubscribes' }];
    const codeOf = async (cc: string) => (await decide(intent, { edits: { cc }, excluded })).code;
    expect(await codeOf('x@else.test')).toBe('recipient_not_allowed');
    expect(await codeOf(listed)).toBe('recipient_excluded');
    expect(await codeOf(taken)).toBe('rate_limited');
    expect(await codeOf(free)).toBeUndefined();
    expect((await verdictOn(intent)).approval.args).toEqual({
      ...(intent.args as object),
      cc: [free],
    });
    expect(await ask(draft({ guardrails, args: email(free) }))).toBe('rate_limited');
  });

  it('must be edited where they say so', async () => {
    const intent = await file({ proposal: { waits: false, needsEdit: 'No such template.' } });
    expect((await decide(intent, { edits: { body: 'There' } })).code).toBe('edit_required');
    expect((await decide(intent, { edits: { body: 'Hello' } })).status).toBe('approved');
  });

  it('expire only while they are pending', async () => {
    const proposal = { waits: true, expiresInMs: 5000 };
    const approved = await file({ proposal });
    await decide(approved);
    const left = await file({ proposal });
    await eventually(async () => (await read(left)).status === 'expired');
    expect((await decide(left)).code).toBe('already_expired');
    expect([await ask(left), await ask(approved)]).toEqual(['proposal_expired', 'allow']);
  });

  it('follow the outcome of their action, of which a success is final', async () => {
    const intent = await file();
    await decide(intent);
    const error = { code: 'smtp', message: 'No answer.' };
    const after = async (report: object) => {
      await bus.expect(reportOutcome, { ...intent, ...report });
      return (await read(intent)).status;
    };
    expect(await after({ error })).toBe('approval_failed');
    expect(await verdictOn(intent)).toMatchObject({ decision: 'allow', failedBefore: true });
    expect([await after({}), await after({ error })]).toEqual(['approved', 'approved']);
  });

  it('are withdrawn with their run, the drafts only if that is asked', async () => {
    const [waiting, filed] = [await file({ proposal: undefined }), await file()];
    await bus.expect(withdrawProposals, { ...operator, runId, drafts: false });
    expect([await ask(waiting), await ask(filed)]).toEqual(['proposal_withdrawn', 'propose']);
    await bus.expect(withdrawProposals, { ...operator, runId, drafts: true });
    expect(await ask(filed)).toBe('proposal_withdrawn');
  });

  it('go to the named approvers, and not to whoever started the run', async () => {
    const approver = await addPerson('member');
    const intent = await file({
      proposal: { waits: true, approvers: [approver.userId as string] },
    });
    expect((await decide(intent)).code).toBe('not_an_approver');
    expect((await decide(intent, { actor: approver })).status).toBe('approved');
    expect(await ask(draft({ proposal: { waits: true, approvers: ['nobody'] } }))).toBe(
      'unknown_approver',
    );
  });

  it("of a personal run are its user's and the admins' alone", async () => {
    const other = await addPerson('developer');
    await file({
      guardrails: { scope: 'personal' },
      proposal: { waits: false, owner: other.userId },
    });
    const seenBy = async (actor: Actor) => [
      (await bus.expect(listProposals, { ...as(actor), runId, limit: 9 })).total,
      (await bus.expect(listActions, { ...as(actor), runId, limit: 9 })).total,
    ];
    expect(await seenBy(other)).toEqual([0, 0]);
    expect(await seenBy(owner)).toEqual([1, 1]);
    expect(await seenBy(operator.actor)).toEqual([1, 1]);
    expect(await seenBy({ ...operator.actor, kind: 'run' })).toEqual([0, 0]);
  });
});

it('lets a gate cover what it showed: once, in its run, within the guardrails', async () => {
  const args = email();
  const next = { verb: 'email.send', args };
  const gate = await file({
    verb: 'run.continue',
    risk: 'gate',
    args: { message: 'Send?', next },
    proposal: undefined,
  });
  const send = (more: Partial<Intent> = {}) =>
    draft({
      gateId: gate.key,
      args,
      guardrails: { ratePerRecipient: { count: 50, windowMs: DAY } },
      ...more,
    });
  expect(await ask(send())).toBe('propose');
  await decide(gate);
  expect(await ask(send({ args: { ...args, body: 'Other' } }))).toBe('propose');
  expect(await ask(send({ cause: { runId: randomUUID(), rootId: runId, depth: 1 } }))).toBe(
    'propose',
  );
  expect(await ask(send({ guardrails: { allowedRecipients: [] } }))).toBe('recipient_not_allowed');
  expect(await tally(6, () => send())).toEqual({ allow: 1, propose: 5 });
});

it('recommends graduation after a record of approvals, and applies none', async () => {
  const history = async () =>
    (await bus.expect(readApprovalHistory, operator)).find(
      (one) => one.definitionId === definitionId,
    );
  await decide(await file(), { edits: { body: 'Better' } });
  for (let n = 0; n < 8; n++) await decide(await file());
  expect(await history()).toMatchObject({ approved: 8, edited: 1, recommendation: null });
  await decide(await file());
  expect(await history()).toMatchObject({
    definitionName: 'Nudge',
    recommendation: { tier: 'auto_with_undo', reason: '9 of 10 were approved unchanged.' },
  });
  await file();
});

it('lets a flow query the log and the proposals', async () => {
  const to = address();
  const reasoning = { summary: 'Quiet', records: [{ id: 'd1', profileSlug: 'deal', title: 'D' }] };
  const approved = await file({ args: email(to), reasoning });
  await decide(approved, { edits: { body: 'Better' } });
  const pending = await file();
  const query = async (text: string, more = {}) => {
    const { tree } = parseFilter(`playbook_id = '${definitionId}' AND ${text}`);
    const filter = bind(tree, { lookup: () => undefined, now: Date.now() }) as any;
    return (await bus.expect(queryActions, { ...draft(), args: { filter, ...more } })).actions;
  };
  expect(await query(`outcome IN ('approved') AND created_at > now - 1_days`)).toMatchObject([
    {
      id: approved.key,
      scope: 'app_wide',
      recipient: to,
      record_id: 'd1',
      reasoning: 'Quiet',
      owner_user_id: owner.userId,
      resolved_at: expect.stringMatching(/Z$/),
      tool_calls: [{ tool: 'email.send', inputs: { body: 'Better' }, error: null }],
    },
  ]);
  expect(await query('resolved_at IS NULL')).toMatchObject([{ id: pending.key }]);
  expect(await query("record_id = 'd1' AND days_since_resolved_at < 1")).toHaveLength(1);
  const orderBy = { field: 'outcome', descending: true };
  expect(await query('age_days < 1', { orderBy, limit: 1 })).toMatchObject([{ id: pending.key }]);

  const args = { runId, statuses: ['pending'], targetType: 'email', limit: 5 };
  expect((await bus.expect(queryProposals, { ...draft(), args })).proposals).toMatchObject([
    { id: pending.key, changeType: 'send' },
  ]);
});
