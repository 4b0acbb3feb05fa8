import { type Actor, type Criterion, Refusal, type WorkPlan } from '@playbus/contracts';
import fc from 'fast-check';
import { close } from './closing';
import { chooseForEvaluation, dueForGrading, gradeByHand, record, takeEvidence } from './grades';
import type { Outcome } from './outcome';
import { outputsOf } from './outputs';
import { decideGate, passAwaited } from './stages';
import { evolve, initial, type Standing } from './state';
import { update } from './update';

const person: Actor = { kind: 'person', userId: 'ana' };
const agent: Actor = { kind: 'agent', userId: 'ana', agentId: 'bot' };
const criterion = (key: string, check: Criterion['check'], rest = {}): Criterion => ({
  key,
  statement: key,
  required: true,
  check,
  ...rest,
});

const plan: WorkPlan = {
  stages: [
    { key: 'mix', name: 'Mix', category: 'planned' },
    { key: 'prove', name: 'Prove', category: 'started' },
    { key: 'bake', name: 'Bake', category: 'started', gate: { kind: 'check' } },
    {
      key: 'sell',
      name: 'Sell',
      category: 'completed',
      gate: { kind: 'human' },
      onFail: { toStage: 'mix' },
    },
    { key: 'rest', name: 'Rest', category: 'paused' },
  ],
  criteria: [
    criterion('risen', { kind: 'evidence', evidenceKey: 'height' }, { stageKey: 'prove' }),
    criterion('tasty', { kind: 'human' }),
    criterion('pretty', { kind: 'judge' }, { required: false }),
  ],
  outputs: [{ kind: 'photo', label: 'Crumb' }],
};

type Command = (standing: Standing) => Outcome | Refusal;

const to =
  (currentStage: string): Command =>
  (now) =>
    update(now, { currentStage }, { actor: agent, proposalId: 'p' });
const evidence =
  (key: string, passed: boolean): Command =>
  (now) =>
    takeEvidence(now, { [key]: { passed } }, { actor: agent, at: 't' });
const graded =
  (key: string, passed: boolean, actor = person): Command =>
  (now) =>
    gradeByHand(now, { key, passed }, { actor, at: 't' });
const decided =
  (status: 'approved' | 'rejected' | 'withdrawn'): Command =>
  (now) =>
    decideGate(now, { proposalId: 'p', status });
const closed =
  (reason?: string): Command =>
  (now) =>
    close(now, { reason });

function after(...commands: Command[]): Standing {
  const start = { plan, work: initial(plan), ended: false, hasSteps: false };
  return commands.reduce((now, command) => {
    const outcome = command(now);
    return outcome instanceof Refusal
      ? now
      : { ...now, work: outcome.events.reduce(evolve, now.work) };
  }, start);
}

const BAKED = [to('prove'), evidence('height', true), to('bake')];

describe('a move', () => {
  it.each([
    ['unknown_stage', [], to('fry')],
    ['gate_failed', [to('prove')], to('bake')],
    ['gate_failed', [to('prove'), evidence('height', false)], to('bake')],
    ['gate_failed', [to('prove'), to('rest')], to('bake')],
    ['gate_skipped', [to('rest')], to('sell')],
    ['gate_pending', [...BAKED, to('sell')], to('mix')],
    ['session_closed', [closed('Enough')], to('prove')],
  ])('is refused with %s (%#)', (code, given, command) => {
    expect(command(after(...given))).toMatchObject({ code });
  });

  it('records nothing when it changes nothing', () => {
    expect(to('mix')(after())).toEqual({ events: [] });
    expect(to('sell')(after(...BAKED, to('sell')))).toEqual({ events: [], proposalId: 'p' });
  });

  it.each([
    ['approved', 'sell'],
    ['rejected', 'mix'],
    ['withdrawn', 'bake'],
  ] as const)('whose gate is %s ends in %s, once', (status, stage) => {
    const standing = after(...BAKED, to('sell'), decided(status));
    expect(standing.work).toMatchObject({ stage, gate: undefined });
    expect(decided(status)(standing)).toEqual({ events: [] });
  });

  it('does not follow an approval that comes after the close', () => {
    expect(after(...BAKED, to('sell'), closed('Sold out'), decided('approved')).work.stage).toBe(
      'bake',
    );
  });

  it('never passes a gate without its person, in any order of commands', () => {
    const commands = [
      ...plan.stages.map(({ key }) => to(key)),
      evidence('height', true),
      decided('rejected'),
      decided('withdrawn'),
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...commands), { minLength: 10 }), (given) => {
        expect(after(...given).work.visited).not.toContain('sell');
      }),
      { seed: 6 },
    );
  });
});

describe('a grade', () => {
  it("of a human criterion is only a person's", () => {
    expect(graded('tasty', true, agent)(after())).toMatchObject({ code: 'person_required' });
    expect(evidence('tasty', true)(after())).toMatchObject({
      events: [],
      skipped: [{ key: 'tasty' }],
    });
    expect(chooseForEvaluation(after(), ['tasty'], agent)).toMatchObject({ criteria: [] });
  });

  it('by a person stands against evidence and the model', () => {
    const standing = after(graded('risen', false), graded('pretty', false));
    expect(evidence('height', true)(standing)).toMatchObject({ events: [], recorded: [] });
    expect(dueForGrading(standing, plan.criteria)).toEqual([]);
  });

  it('that could not be given is on the record once', () => {
    const finding = { key: 'pretty', source: 'model', by: '', passed: null, reason: 'No' } as const;
    const tried: Command = (now) => record(now, [finding], { actor: agent, at: 't' });
    expect(tried(after())).toMatchObject({ events: [{ key: 'pretty' }], recorded: [] });
    expect(tried(after(tried))).toMatchObject({ events: [] });
  });

  it("after the end is only a person's", () => {
    const standing = after(closed('Enough'));
    expect(evidence('height', true)(standing)).toMatchObject({ code: 'session_closed' });
    expect(graded('tasty', true)(standing)).toMatchObject({ recorded: ['tasty'] });
  });
});

describe('a close', () => {
  it.each([undefined, '  '])('with the reason %j names what is unmet', (reason) => {
    expect(closed(reason)(after(evidence('height', false)))).toMatchObject({
      code: 'criteria_unmet',
      problems: [
        { path: 'risen', code: 'criterion_failed' },
        { path: 'tasty', code: 'criterion_ungraded' },
      ],
    });
  });

  it('needs no optional criterion, but no gate may wait', () => {
    const met = [...BAKED, graded('tasty', true)];
    expect(closed()(after(...met))).toMatchObject({ events: [{ unmet: [] }] });
    expect(closed()(after(...met, to('sell')))).toMatchObject({ code: 'gate_pending' });
  });
});

it('adds no output with a move that is refused', () => {
  const addOutput = { kind: 'note', label: 'Recipe' };
  const both =
    (currentStage: string): Command =>
    (now) =>
      update(
        now,
        { currentStage, addOutput, outcomeKey: 'photo' },
        { actor: agent, proposalId: 'p' },
      );
  expect(outputsOf(after(both('sell')))).toMatchObject([{ status: 'pending' }]);
  expect(outputsOf(after(both('prove'), both('mix')))).toMatchObject([
    { label: 'Crumb', status: 'done' },
    { label: 'Recipe', status: 'done' },
  ]);
});

it('lets no approval carry a session past an earlier gate', () => {
  const gate = { kind: 'awaits', proposalType: 'email.send' } as const;
  const told = { key: 'told', name: 'Told', category: 'completed', gate } as const;
  const longer = { ...plan, stages: [...plan.stages, told] };
  const resting = (visited: string[]): Standing => ({
    plan: longer,
    work: { ...initial(longer), stage: 'rest', visited },
    ended: false,
    hasSteps: true,
  });
  expect(passAwaited(resting(['mix', 'rest']), 'email.send').events).toEqual([]);
  expect(passAwaited(resting(['mix', 'bake', 'sell', 'rest']), 'email.send').toStage).toBe('told');
});
