import { flowOf, get } from '../testing/definitions';
import { EPOCH, ok, TestRun } from '../testing/test-run';

const DAY = 86_400_000;
const iso = (time) => new Date(time).toISOString();

it.each([
  ['30d', 30 * DAY],
  ['1h30m', 5_400_000],
  ['2027-03-02T10:00:00+01:00', DAY],
  [{ until: '{{ now + 2_days }}' }, 2 * DAY],
])('waits for %j across a restart, and resumes once', (wait, length) => {
  const run = new TestRun(flowOf([{ wait }, get('after')])).tick(length - 1).restart();
  expect(run.progress).toMatchObject({ status: 'waiting', wakeAt: EPOCH + length });
  expect(run.tick(5000).tick(0).paths).toEqual(['after']);
});

describe('a wait for an event', () => {
  const wait = {
    event: 'parcel.delivered',
    where: 'code = {{ trigger.payload.code }}',
    timeout: '2d',
  };
  const flow = flowOf([get('first'), get('ship'), { say: 'Shipped.' }, { id: 'w', wait }]);
  const event = { eventType: 'parcel.delivered', data: { code: 'P7' }, timestamp: iso(EPOCH + 30) };

  function waiting() {
    const run = new TestRun(flow, { code: 'P7' });
    while (run.open[0].verb.name === 'http.request') {
      run.now += 10;
      run.answer(run.open[0], ok());
    }
    return run;
  }

  it('looks back to the start of the last step that did something', () => {
    const { args } = waiting().open[0];
    expect(args).toMatchObject({
      pattern: 'parcel.delivered',
      since: iso(EPOCH + 10),
      until: iso(EPOCH + 20 + 2 * DAY),
    });
    expect(args.where.tree.right).toEqual({ kind: 'literal', value: 'P7' });
  });

  it('takes a signal that overtakes its own registration', () => {
    const run = waiting().send({ type: 'signal', step: 'w', value: event }).finish();
    expect(run.output('w')).toEqual({ event, timed_out: false });
    expect(run.now).toBe(EPOCH + 20);
  });

  it('goes on without the event after its timeout', () => {
    const run = waiting().finish(() => ok(null));
    expect(run.send({ type: 'signal', step: 'w', value: event }).output('w')).toEqual({
      event: null,
      timed_out: true,
    });
  });

  it('is not satisfied by the same event in the next pass', () => {
    const run = new TestRun(flowOf([{ id: 'w', wait: { event: 'parcel.*' } }, { goto: 'w' }]));
    expect(
      run.send({ type: 'signal', step: 'w', value: event }).asked.map(({ args }) => args.since),
    ).toEqual([iso(EPOCH), iso(EPOCH + 31)]);
  });
});

describe('a child run', () => {
  const launched = () => ok({ status: 'running', runId: 'r1', sessionId: 's1' });
  const end = (more) => ({
    type: 'signal',
    step: 'child',
    value: {
      runId: 'r1',
      status: 'completed',
      stepsCompleted: 2,
      lastStepOutput: { ok: 1 },
      variables: {},
      ...more,
    },
  });
  const parent = (step) =>
    new TestRun(
      flowOf([
        { id: 'child', ...step },
        get('got/{{ steps.child.lastStepOutput.ok | default: 0 }}'),
      ]),
      { subjectId: 'e1' },
    ).settle(launched);

  it.each([[{ playbook: 'Vet' }], [{ tool: 'sub_automation', automationName: 'Vet' }]])(
    'hands its result to %j',
    (step) => {
      const run = parent(step);
      expect(run.asked[0].args.awaited).toBe(true);
      expect(run.progress.status).toBe('waiting');
      expect(run.restart().send(end()).paths).toEqual(['got/1']);
    },
  );

  it('is not waited for by a plain playbook_run, and inherits the subject', () => {
    const run = parent({ tool: 'playbook_run', playbookName: 'Vet' });
    expect(run.asked[0].args).toEqual({ playbook: 'Vet', subjectId: 'e1' });
    expect(run.paths).toEqual(['got/0']);
  });

  it('fails the step by failing, or by taking too long', () => {
    expect(
      parent({ playbook: 'Vet' }).send(end({ status: 'failed', error: 'No luck.' })).progress.error,
    ).toContain('r1 ended failed: No luck.');
    expect(parent({ playbook: 'Vet', awaitTimeout: '1h' }).finish().progress.error).toContain(
      'did not end within 1h',
    );
  });
});
