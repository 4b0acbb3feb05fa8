import { DEFAULT_LIMITS, sendEmail } from '@playbus/contracts';
import { errandFlow } from '../errand';
import { call, compiled, flowOf, get, graph } from '../testing/definitions';
import { decision, denied, proposed } from '../testing/proposals';
import { broken, ok, pathOf, TestRun } from '../testing/test-run';

const busy = broken('HTTP 503', { transient: true });
const waiting = (steps) => new TestRun(flowOf(steps)).settle(proposed);
const passed = ({ step }) => ok({ proposalId: `p:${step}`, by: 'ada', note: null });

describe('a step whose action is proposed', () => {
  const steps = [get('a', { id: 'a', retry: 1 }), { say: '{{ steps.a.body }}' }];

  it('waits, and goes on with the real result', () => {
    const run = waiting(steps).restart();
    expect(run.progress).toMatchObject({ status: 'waiting_for_approval', wakeAt: undefined });
    expect(run.records).toMatchObject([{ status: 'waiting', proposalId: 'p:a' }]);
    run.send(decision('a', 'approved')).settle(() => ok({ body: 'real' }));
    expect(run.progress).toMatchObject({ status: 'completed', message: 'real' });
  });

  it('keeps all of its retries, and marks the last attempt', () => {
    const run = waiting(steps).send(decision('a', 'approved'));
    run.finish(() => busy);
    expect(run.asked.map(({ last }) => last)).toEqual([false, false, true]);
  });

  it('never has two attempts in flight, however decisions overtake or repeat', () => {
    const run = new TestRun(flowOf(steps)).send(decision('a', 'approved'));
    expect(run.open).toHaveLength(1);
    run.answer(run.open[0], proposed(run.open[0])).send(decision('a', 'approved'));
    expect(run.open).toMatchObject([{ attempt: 2 }]);
  });

  it.each(['rejected', 'expired', 'withdrawn'])('ends the run once %s', (status) => {
    const tolerant = [get('a', { id: 'a', errorHandling: { continueOnError: true } }), get('b')];
    const run = waiting(tolerant).send(decision('a', status, 'Not now.'));
    expect(run).toMatchObject({ paths: ['a'], progress: { status: 'rejected' } });
    expect(run.progress.error).toMatch(new RegExp(`${status}: Not now.`));
    const asksAgain = new TestRun(flowOf(tolerant)).settle(() => denied(`proposal_${status}`));
    expect(asksAgain.progress.status).toBe('rejected');
  });

  it('takes the error handle on a rejection', () => {
    const run = waiting([get('a', { id: 'a', on_error: [{ say: '{{ steps.a.code }}' }] })]);
    run.send(decision('a', 'rejected'));
    expect(run.progress).toMatchObject({ status: 'completed', message: 'proposal_rejected' });
  });

  it('leaves the run running while another branch works', () => {
    const run = new TestRun(
      flowOf(graph({ a: call('a'), b: call('b') }, 'start > a', 'start > b')),
    );
    expect(run.answer(run.open[0], proposed(run.open[0])).progress.status).toBe('running');
    expect(run.settle().progress.status).toBe('waiting_for_approval');
  });
});

describe('in a loop', () => {
  const each = (items, body, more = {}) => ({ id: 'all', each: items, as: 'n', do: body, ...more });
  const send = get('{{ n }}', { id: 'send' });

  it('files every proposal, also in nested loops', () => {
    const inner = { id: 'in', each: [1, 2], do: [get('{{ n }}.{{ loop.item }}', { id: 'send' })] };
    const run = waiting([each([1, 2], [inner]), get('after')]);
    expect(run.paths).toEqual(['1.1', '1.2', '2.1', '2.2']);
    for (const { step } of run.asked.toReversed()) run.send(decision(step, 'approved')).restart();
    expect(run.settle().progress.status).toBe('completed');
    expect(run.paths.filter((path) => path === 'after')).toHaveLength(1);
  });

  it('keeps to its concurrency when all are approved at once', () => {
    const run = waiting([each([1, 2, 3, 4], [send], { concurrency: 2 })]);
    for (const { step } of [...run.asked]) run.send(decision(step, 'approved'));
    expect(run.open.map(pathOf)).toEqual(['1', '2']);
    expect(
      run
        .settle()
        .output('all')
        .results.map(({ iteration }) => iteration),
    ).toEqual([0, 1, 2, 3]);
  });

  it('holds the place of an item whose variable the next would overwrite', () => {
    const body = [{ set: { kept: '{{ n }}' } }, send, get('then/{{ kept }}')];
    const run = waiting([each([1, 2], body)]).send(decision('all[0]/send', 'approved'));
    expect(run.settle().paths).toEqual(['1', '1', 'then/1', '2', 'then/2']);
    const counting = [{ set: { sum: 0 } }, each([1, 2], [{ set: { sum: '{{ sum + n }}' } }, send])];
    expect(waiting(counting).paths).toEqual(['1', '2']);
  });

  it('ends only the item that is rejected or blocked, and completes', () => {
    const run = new TestRun(flowOf([each([1, 2, 3], [send, get('then/{{ n }}')])]));
    run.settle(
      (effect) => ({ 1: proposed(effect), 2: denied('rate_limited') })[pathOf(effect)] ?? ok(),
    );
    run.send(decision('all[0]/send', 'rejected'));
    expect(run.paths).toEqual(['1', '2', '3', 'then/3']);
    expect(run.progress).toMatchObject({ status: 'completed', stepsFailed: 0 });
    expect(run.records.slice(1, 3)).toMatchObject([
      { status: 'skipped', output: { status: 'rejected' } },
      { status: 'skipped', error: 'Denied (rate_limited).', output: { status: 'blocked' } },
    ]);
  });

  it('repeats on Retry what failed, and not what was blocked', () => {
    const run = new TestRun(flowOf([each([1, 2], [send])]));
    run.settle((effect) => (pathOf(effect) === '1' ? denied('recipient_excluded') : broken()));
    expect(run.retry()).toBeUndefined();
    expect(run.settle()).toMatchObject({
      paths: ['1', '2', '2'],
      progress: { status: 'completed' },
    });
  });
});

describe('a gate', () => {
  it.each([
    ['approve', [{ id: 'gate', approve: 'Pay?' }, get('pay')]],
    [
      'require_approval',
      [{ id: 'gate', name: 'Review', require_approval: true, instructions: 'Pay?' }, get('pay')],
    ],
    [
      'a graph',
      graph({ gate: ['approve', { message: 'Pay?' }], pay: call('pay') }, 'start > gate > pay'),
    ],
  ])('shows the next action and vouches for it: %s', (_form, source) => {
    const run = waiting(source).send(decision('gate', 'approved'));
    const [next] = run.answer(run.open[0], passed(run.open[0])).open;
    expect(next.gateId).toBe('p:gate');
    expect(run.asked[0]).toMatchObject({ risk: 'gate', proposal: { waits: true } });
    expect(run.asked[0].args).toEqual({
      message: 'Pay?',
      next: { verb: 'http.request', args: next.args },
    });
  });

  it('names its approvers and its expiry', () => {
    const flow = flowOf([{ approve: 'Go?', approvers: ['lead', 'bo'], timeout: '2h' }]);
    const [{ proposal }] = new TestRun(flow, {}, { constants: { lead: 'ada' } }).open;
    expect(proposal).toMatchObject({ approvers: ['ada', 'bo'], expiresInMs: 7_200_000 });
  });

  it('fails rather than ask nobody in particular', () => {
    const flow = flowOf([{ approve: 'Go?', approvers: '{{ trigger.payload.who }}' }]);
    expect(new TestRun(flow, { who: [] }).progress.status).toBe('failed');
  });

  it.each([
    ['reads the gate', get('{{ steps.gate.by }}')],
    ['only reads', { tool: 'query_collection', collection: 'bikes' }],
    ['repeats', { each: [1], do: [get('a')] }],
    ['has no action', { say: 'Hello.' }],
  ])('shows nothing of a step that %s', (_what, next) => {
    expect(waiting([{ id: 'gate', approve: 'Go?' }, next]).asked[0].args).toEqual({
      message: 'Go?',
    });
  });

  it('is never passed by way of a failure', () => {
    const run = waiting([{ id: 'gate', approve: 'Go?', on_error: [get('sorry')] }, get('pay')]);
    run.send(decision('gate', 'rejected')).settle();
    expect(run).toMatchObject({ paths: ['sorry'], progress: { status: 'completed' } });
    expect(
      compiled([{ approve: 'Go?', errorHandling: { continueOnError: true } }]).flow,
    ).toBeUndefined();
  });

  it('shows no secret', () => {
    const next = get('a', { headers: { key: '{{ secrets.key }}' } });
    const { args } = waiting([{ approve: 'Go?' }, next]).asked[0];
    expect(args.next.args.headers).toEqual({ key: '••••••' });
  });

  it('is refused as "require_approval: false"', () => {
    expect(compiled([{ require_approval: false }]).problems).toMatchObject([
      { code: 'invalid_field' },
    ]);
  });
});

it('performs an errand with the default retries', () => {
  const args = { to: ['ada@example.com'], subject: '{{ kept }}', body: '' };
  const run = new TestRun(errandFlow(sendEmail, args, DEFAULT_LIMITS)).finish(() => busy);
  expect(run.asked).toHaveLength(5);
  expect(run.asked[4]).toMatchObject({ verb: sendEmail, risk: 'send', args, last: true });
});
