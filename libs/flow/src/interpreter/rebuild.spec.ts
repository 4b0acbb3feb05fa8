import { DEFAULT_LIMITS } from '@playbus/contracts';
import fc from 'fast-check';
import { call, compiled, get, graph } from '../testing/definitions';
import { decision, denied, proposed } from '../testing/proposals';
import { broken, ok, TestRun } from '../testing/test-run';
import { conversationOf, openQuestions, questionChanges } from './questions';

const SETTINGS = { seed: 7, numRuns: 100 };

const { steps: sequences } = fc.letrec((tie) => ({
  steps: fc.array(tie('step'), { minLength: 1, maxLength: 4 }),
  step: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(get('a'), get('b'), get('c', { retry: 1 }), { wait: '1m' }, { say: 'Hello.' }),
    fc.constantFrom(
      { set: { n: '{{ n + 1 }}' } },
      get('d', { errorHandling: { continueOnError: true } }),
    ),
    fc.constant({ approve: 'Go?' }),
    fc.record({
      if: fc.constantFrom('n % 2 = 0', 'n < 2'),
      then: tie('steps'),
      else: tie('steps'),
    }),
    fc.record({ each: fc.constantFrom([], [1], [1, 2]), do: tie('steps') }),
    fc.record({
      if: fc.constant('n = 3'),
      then: fc.constantFrom([{ end: 'Early.' }], [{ fail: 'No.' }]),
    }),
    tie('steps').map((on_error) => get('e', { on_error })),
  ),
}));

const jumping = fc
  .tuple(sequences, sequences)
  .map(([first, second]) => [
    { set: { n: 0, pass: 0 } },
    ...first,
    { id: 'top', set: { pass: '{{ pass + 1 }}' } },
    ...second,
    { if: 'pass < 2', then: [{ goto: 'top' }] },
  ]);

const NODES = [
  { node: call('a'), handles: ['', '', ':error'] },
  { node: call('b', { retry: 1 }), handles: [''] },
  { node: ['delay', { duration: '1s' }], handles: [''] },
  { node: ['condition', { expression: 'true' }], handles: [':yes', ':no'] },
  { node: ['condition', { expression: 'false' }], handles: [':yes', ':no'] },
  { node: ['loop', { iteratorExpression: '[1, 2]', concurrency: 2 }], handles: [':body', ':done'] },
];

/** Each node hangs on one or two earlier ones, and one edge may lead anywhere, also back. */
const graphs = fc
  .tuple(
    fc.array(
      fc.tuple(
        fc.constantFrom(...NODES),
        fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 2 }),
      ),
      { minLength: 2, maxLength: 8 },
    ),
    fc.option(fc.tuple(fc.nat(), fc.nat(), fc.nat())),
  )
  .map(([nodes, extra]) => {
    const from = (index, choice) => {
      const handles = nodes[index]?.[0].handles;
      return handles ? `n${index}${handles[choice % handles.length]}` : 'start';
    };
    const chains = nodes.flatMap(([, parents], index) =>
      parents.map(([parent, choice]) => `${from((parent % (index + 1)) - 1, choice)} > n${index}`),
    );
    if (extra)
      chains.push(`${from(extra[0] % nodes.length, extra[1])} > n${extra[2] % nodes.length}`);
    return graph(
      Object.fromEntries(nodes.map(([{ node }], index) => [`n${index}`, node])),
      ...chains,
    );
  });

const compile = (source) => compiled(source, { limits: { ...DEFAULT_LIMITS, steps: 40 } }).flow;
const flows = fc.oneof(jumping, graphs).filter((source) => compile(source) !== undefined);

function rollOf(step, salt) {
  return [...step].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 1009, salt);
}

/** What a call does depends on its key alone, as it does where the key is an idempotency key. */
function worldOf(salt) {
  return ({ step }) => {
    const roll = rollOf(step, salt) % 14;
    if (roll === 0) return broken();
    return roll === 1 ? broken('HTTP 503', { transient: true }) : ok(step);
  };
}

function summary(run) {
  const records = run.records.map(({ nodeId, iteration, status, output }) =>
    JSON.stringify([nodeId, iteration, status, output], (key, value) =>
      key === 'resumeAfter' ? undefined : value,
    ),
  );
  return { progress: run.progress, variables: run.state.variables, records: records.sort() };
}

/** Where the budget runs out in a race of branches, which of them meets it depends on the order. */
const isRace = (run, source) =>
  !Array.isArray(source) && run.events.some(({ code }) => code === 'max_steps');

it('ends a run that is rebuilt after any event as it ends uninterrupted', () => {
  fc.assert(
    fc.property(flows, fc.nat(1000), (source, salt) => {
      const flow = compile(source);
      const world = worldOf(salt);
      const whole = new TestRun(flow).finish(world);
      expect(['completed', 'failed']).toContain(whole.progress.status);
      fc.pre(whole.events.length < 80 && !isRace(whole, source));
      const expected = summary(whole);
      for (let kept = 0; kept <= whole.events.length; kept += 1) {
        const run = new TestRun(flow);
        run.events = whole.events;
        run.asked.length = 0;
        run.now = whole.events.slice(0, kept).findLast(({ at }) => at)?.at ?? run.now;
        const ended = whole.asked
          .filter(({ step }) => !isAskedAfter(whole, kept, step))
          .map(({ step }) => step);
        expect(summary(run.restart(kept).finish(world))).toEqual(expected);
        expect(run.asked.filter(({ step }) => ended.includes(step))).toEqual([]);
      }
    }),
    SETTINGS,
  );
});

/** Most actions need a person, who decides only when nothing else moves, and is heard twice. */
function finishGoverned(run, salt) {
  const world = worldOf(salt);
  const governed = (effect) => {
    const roll = rollOf(effect.step, salt + 1) % 12;
    if (roll === 0) return denied('rate_limited');
    const isFree = roll < 4 || run.state.pending.get(effect.step)?.approval === 'used';
    return isFree ? world(effect) : proposed(effect);
  };
  while (run.finish(governed).progress.status === 'waiting_for_approval') {
    const waiting = [...run.state.pending.values()].filter(({ phase }) => phase === 'proposed');
    const step = waiting
      .map(({ key }) => key)
      .sort()
      .at(-(salt % 2));
    const decided = decision(step, rollOf(step, salt + 1) % 12 === 4 ? 'rejected' : 'approved');
    run.send(decided).send(decided);
  }
  return run;
}

it('ends a run with approvals, rebuilt after any event, as it ends uninterrupted', () => {
  fc.assert(
    fc.property(flows, fc.nat(1000), (source, salt) => {
      const flow = compile(source);
      const whole = finishGoverned(new TestRun(flow), salt);
      expect(whole.state.ended).toBeDefined();
      fc.pre(whole.events.length < 100 && !isRace(whole, source));
      const expected = summary(whole);
      // How far the other branches of a graph got before it was stopped depends on the order.
      const isCutShort = !Array.isArray(source) && whole.state.ending;
      for (let kept = 0; kept <= whole.events.length; kept += 1) {
        const run = new TestRun(flow);
        run.events = whole.events;
        run.now = whole.events.slice(0, kept).findLast(({ at }) => at)?.at ?? run.now;
        finishGoverned(run.restart(kept), salt);
        if (isCutShort) expect(['rejected', 'blocked_by_policy']).toContain(run.progress.status);
        else expect(summary(run)).toEqual(expected);
      }
    }),
    SETTINGS,
  );
});

const QUESTIONS = [
  { ask: 'Which?', into: 'which' },
  { ask: 'Sure?', into: 'sure', always: true },
  { tool: 'ask_human', question: 'Well?', options: ['yes', 'no'] },
  { tool: 'ask_human', question: 'Soon?', timeout: '1h' },
];

/** The sequences, with a question in place of each step that only says something or calls `a`. */
const asking = fc
  .tuple(jumping, fc.nat())
  .map(([steps, first]) =>
    JSON.parse(JSON.stringify(steps), (_key, step) =>
      step?.say || step?.url?.endsWith('/a') ? QUESTIONS[first++ % QUESTIONS.length] : step,
    ),
  )
  .filter((source) => compile(source)?.asks);

/** A person answers only when nothing else moves, often wrongly at first, and is heard twice. */
function finishAsked(run, salt) {
  const world = (effect) =>
    effect.verb.name === 'question.ask' ? ok({ userId: 'mia' }) : worldOf(salt)(effect);
  while (run.finish(world).progress.status === 'waiting_for_input') {
    const { id: step, problem } = openQuestions(run.state).at(-(salt % 2));
    const input = { type: 'answer', step, answer: { by: 'mia', text: step } };
    const answered = { ...input, reading: { value: step } };
    if (!problem && rollOf(step, salt) % 2) run.send({ ...input, reading: { problem: 'No.' } });
    else run.send(answered).send(answered);
  }
  return run;
}

it('ends a run with questions, rebuilt after any event, as it ends uninterrupted', () => {
  const begin = (flow) => new TestRun(flow, {}, { context: { user_id: 'mia' } });
  const told = (run) => ({ ...summary(run), conversation: conversationOf(run.events) });
  fc.assert(
    fc.property(asking, fc.nat(1000), (source, salt) => {
      const flow = compile(source);
      const whole = finishAsked(begin(flow), salt);
      expect(whole.state.ended).toBeDefined();
      const { opened, closed } = questionChanges(whole.events);
      expect(closed.sort()).toEqual(opened.map(({ id }) => id).sort());
      fc.pre(whole.events.length < 100);
      const expected = told(whole);
      for (let kept = 0; kept <= whole.events.length; kept += 1) {
        const run = begin(flow);
        run.events = whole.events;
        run.now = whole.events.slice(0, kept).findLast(({ at }) => at)?.at ?? run.now;
        expect(told(finishAsked(run.restart(kept), salt))).toEqual(expected);
      }
    }),
    SETTINGS,
  );
});

/** Whether any event from `kept` on is about a step of this node and item. */
function isAskedAfter({ events }, kept, step) {
  const [key] = step.split(/#\d+$/);
  return events
    .slice(kept)
    .some((event) => [event.in, event.node].filter(Boolean).join('/') === key);
}

it('ends the same way in whichever order the effects are answered', () => {
  fc.assert(
    fc.property(flows, fc.nat(1000), fc.infiniteStream(fc.nat()), (source, salt, picks) => {
      const flow = compile(source);
      const world = worldOf(salt);
      const inOrder = new TestRun(flow).finish(world);
      fc.pre(!isRace(inOrder, source));
      const run = new TestRun(flow);
      while (run.open.length > 0 || run.progress.wakeAt) {
        const effect = run.open[picks.next().value % (run.open.length + 1)];
        if (effect) run.answer(effect, world(effect));
        else run.tick(60_000);
      }
      expect(summary(run)).toEqual(summary(inOrder));
    }),
    SETTINGS,
  );
});

it('never repeats a finished step on Retry, and leaves nothing undone', () => {
  fc.assert(
    fc.property(flows, fc.nat(1000), (source, salt) => {
      const flow = compile(source);
      const finished = [];
      const noting = (world) => (effect) => {
        expect(finished).not.toContain(effect.step);
        const outcome = world(effect);
        if (outcome.status === 'done') finished.push(effect.step);
        return outcome;
      };
      const run = new TestRun(flow).finish(noting(worldOf(salt)));
      const handled = run.events.some(({ then }) => then);
      if (run.retry()) return;
      run.restart().finish(noting(() => ok()));
      const healthy = new TestRun(flow).finish();
      // An item that is retried sees what the items after it did to a variable.
      const isOrdered = /"do".*n \+ 1/.test(JSON.stringify(source));
      if (handled || isOrdered || isRace(healthy, source)) return;
      expect(run.progress).toEqual(healthy.progress);
      expect(finished.sort()).toEqual(healthy.asked.map(({ step }) => step).sort());
    }),
    { ...SETTINGS, numRuns: SETTINGS.numRuns * 4 },
  );
});
