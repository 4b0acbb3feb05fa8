import {
  type Actor,
  type Intent,
  type NewPolicyRule,
  type Risk,
  ROLES,
  TIERS,
} from '@playbus/contracts';
import fc from 'fast-check';
import { judge, LEAST_ROLE, type Rights } from './rulings';

const RISKS = Object.keys(LEAST_ROLE) as Risk[];
const person: Actor = { kind: 'person', userId: 'ana' };
const service: Actor = { kind: 'service', userId: 'ana' };
const agent: Actor = { kind: 'agent', userId: 'ana', agentId: 'scout' };
const run: Actor = { kind: 'run', userId: 'ana' };
const agentsRun: Actor = { ...run, agentId: 'scout' };

const rule = (verb: string, tier: NewPolicyRule['tier'], more = {}): NewPolicyRule => ({
  verb,
  tier,
  definitionId: null,
  forAgents: false,
  undoWindowMs: null,
  ...more,
});

const ofRisk = (risk: Risk, actor: Actor, rights: Rights) =>
  judge({ verb: 'v', owner: 'entities', risk, actor, args: {} }, rights, []);

/** The risks that are not simply allowed, each with what it gets instead. */
function exceptions(actor: Actor, rights: Rights) {
  return Object.fromEntries(
    RISKS.filter((risk) => risk !== 'gate')
      .map((risk) => [risk, ofRisk(risk, actor, rights)] as const)
      .filter(([, { decision }]) => decision !== 'allow')
      .map(([risk, ruling]) => [risk, 'code' in ruling ? ruling.code : ruling.decision]),
  );
}

describe('rights', () => {
  it('asks only permission of a person', () => {
    expect(exceptions(person, { user: 'admin' })).toEqual({});
    expect(exceptions(person, { user: 'developer' })).toEqual({ access: 'missing_role' });
    expect(exceptions(person, { user: 'member' })).toEqual({
      configure: 'missing_role',
      access: 'missing_role',
    });
  });

  it.each([service, run])('proposes what a $kind would send', (actor) => {
    expect(exceptions(actor, { user: 'admin' })).toEqual({ send: 'propose' });
  });

  it.each([agent, agentsRun])('holds back an agent behind a $kind', (actor) => {
    expect(exceptions(actor, { user: 'admin' })).toEqual({
      send: 'propose',
      delete: 'propose',
      configure: 'propose',
      access: 'agent_not_allowed',
    });
  });

  it('proposes nothing that the user could not have done', () => {
    expect(exceptions(agent, { user: 'member' }).configure).toBe('missing_role');
  });

  it('denies everything to a user who is not there', () => {
    for (const risk of RISKS) {
      const denied = { code: 'unknown_user' };
      expect(ofRisk(risk, run, {})).toMatchObject(denied);
      expect(ofRisk(risk, { ...run, startedBy: 'gone' }, { user: 'admin' })).toMatchObject(denied);
    }
  });

  it('allows a run started by hand only what both its owner and its starter may do', () => {
    const role = fc.constantFrom(...ROLES);
    fc.assert(
      fc.property(fc.constantFrom(...RISKS), role, role, (risk, user, starter) => {
        const allows = (actor: Actor, rights: Rights) =>
          ofRisk(risk, actor, rights).decision === 'allow';
        expect(allows({ ...run, startedBy: 'ben' }, { user, starter })).toBe(
          allows(run, { user }) && allows(run, { user: starter }),
        );
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});

describe('tiers', () => {
  const VERBS = {
    'email.send': { owner: 'notifications', risk: 'send' },
    'http.request': { owner: 'execution', risk: 'call' },
    'entity.update': { owner: 'entities', risk: 'write' },
    'entity.delete': { owner: 'entities', risk: 'delete' },
    'state.set': { owner: 'execution', risk: 'write' },
    'notification.create': { owner: 'notifications', risk: 'notify' },
  } as const;
  type Name = keyof typeof VERBS;
  const NAMES = Object.keys(VERBS) as Name[];
  const step = { definitionId: 'nudge', nodeId: 'n' };
  const ruled = (verb: Name, more: Partial<Intent> = {}, rules: NewPolicyRule[] = []): any =>
    judge({ verb, ...VERBS[verb], actor: run, args: {}, step, ...more }, { user: 'admin' }, rules);

  it.each([
    [undefined, 'draft auto undo undo auto auto'],
    ['auto', 'draft auto undo undo auto auto'],
    ['auto_with_undo', 'draft auto undo undo auto undo'],
    ['draft_and_approve', 'draft draft draft draft auto undo'],
  ] as const)('with the risk_tier %s', (riskTier, expected) => {
    const words = { draft_and_approve: 'draft', auto_with_undo: 'undo', auto: 'auto' };
    const tiers = NAMES.map((verb) => words[ruled(verb, { guardrails: { riskTier } }).tier]);
    expect(tiers.join(' ')).toBe(expected);
  });

  it("puts a playbook's rule before the workspace's, and ignores another playbook's", () => {
    const rules = [
      rule('email.send', 'draft_and_approve', { definitionId: 'nudge' }),
      rule('email.send', 'auto'),
    ];
    expect(ruled('email.send', {}, rules).decision).toBe('propose');
    expect(ruled('email.send', { step: { ...step, definitionId: 'x' } }, rules).tier).toBe('auto');
  });

  it('holds a graduated send, for no less than its rule says', () => {
    const rules = [rule('email.send', 'auto_with_undo', { undoWindowMs: 60_000 })];
    const hold = (undoWindowMs?: number) =>
      ruled('email.send', { guardrails: { undoWindowMs } }, rules).holdMs;
    expect([hold(), hold(1000), hold(90_000)]).toEqual([60_000, 60_000, 90_000]);
  });

  it('never loosens for a risk_tier, nor for an agent under rules made for people', () => {
    const tier = fc.constantFrom(...TIERS);
    const strictness = (ruling: any) => -TIERS.indexOf(ruling.tier);
    fc.assert(
      fc.property(fc.constantFrom(...NAMES), tier, tier, (verb, riskTier, ruleTier) => {
        const rules = [rule(verb, ruleTier)];
        const plain = strictness(ruled(verb, {}, rules));
        const tightened = strictness(ruled(verb, { guardrails: { riskTier } }, rules));
        const agents = strictness(ruled(verb, { actor: agentsRun }, rules));
        const unruled = strictness(ruled(verb, { actor: agentsRun }));
        return tightened >= plain && agents >= plain && agents >= unruled;
      }),
      { seed: 2, numRuns: 400 },
    );
  });

  it("frees an agent by its own rule, but never for a deletion, and leaves a person's write", () => {
    const rules = NAMES.map((verb) => rule(verb, 'auto', { forAgents: true }));
    expect(ruled('email.send', { actor: agentsRun }, rules).decision).toBe('allow');
    expect(ruled('email.send', {}, rules).decision).toBe('propose');
    expect(ruled('entity.delete', { actor: agent }, rules).decision).toBe('propose');
    const strict = [rule('entity.update', 'draft_and_approve')];
    expect(ruled('entity.update', { actor: person }, strict).decision).toBe('allow');
  });
});

describe('launches, and verbs that are off', () => {
  const launch = { verb: 'playbook.run', owner: 'execution', risk: 'process', args: {} } as const;
  const write = { verb: 'entity.create', owner: 'entities', risk: 'write', args: {} } as const;
  const draft = { ...write, proposal: { always: true, waits: false } };
  const off = rule('entity.create', 'off');

  it.each([
    ['propose', launch, agent, []],
    ['allow', launch, agentsRun, []],
    ['propose', launch, agent, [rule('playbook.run', 'auto')]],
    ['allow', launch, agent, [rule('playbook.run', 'auto', { forAgents: true })]],
    ['propose', launch, person, [rule('playbook.run', 'draft_and_approve')]],
    ['deny', launch, person, [rule('playbook.run', 'off')]],
    ['allow', write, person, [off]],
    ['deny', write, service, [off]],
    ['deny', write, agentsRun, [off]],
    ['deny', draft, run, [off]],
    ['allow', write, run, [{ ...off, forAgents: true }]],
  ])('come to %s (%#)', (decision, action, actor, rules) => {
    expect(judge({ ...action, actor }, { user: 'member' }, rules).decision).toBe(decision);
  });
});
