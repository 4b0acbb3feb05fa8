import { type Actor, type Risk, ROLES } from '@playbus/contracts';
import fc from 'fast-check';
import { judge, type Rights, toVerdict } from './rulings';

const RISKS: Risk[] = [
  'read',
  'notify',
  'write',
  'delete',
  'process',
  'call',
  'send',
  'configure',
  'access',
];

const person: Actor = { kind: 'person', userId: 'ana' };
const service: Actor = { kind: 'service', userId: 'ana' };
const agent: Actor = { kind: 'agent', userId: 'ana', agentId: 'scout' };
const run: Actor = { kind: 'run', userId: 'ana' };

/** The risks that are not simply allowed, each with what it gets instead. */
function exceptions(actor: Actor, rights: Rights) {
  const rulings = RISKS.map((risk) => [risk, judge({ verb: 'v', risk, actor }, rights)] as const);
  return Object.fromEntries(
    rulings
      .filter(([, { decision }]) => decision !== 'allow')
      .map(([risk, ruling]) => [risk, 'code' in ruling ? ruling.code : ruling.decision]),
  );
}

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

it.each([agent, { ...run, agentId: 'scout' }])('holds back an agent behind a $kind', (actor) => {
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
  const all = Object.fromEntries(RISKS.map((risk) => [risk, 'unknown_user']));
  expect(exceptions(run, {})).toEqual(all);
  expect(exceptions({ ...run, startedBy: 'gone' }, { user: 'admin' })).toEqual(all);
});

it('allows a run started by hand only what both its owner and its starter may do', () => {
  const role = fc.constantFrom(...ROLES);
  fc.assert(
    fc.property(fc.constantFrom(...RISKS), role, role, (risk, user, starter) => {
      const allows = (actor: Actor, rights: Rights) =>
        judge({ verb: 'v', risk, actor }, rights).decision === 'allow';
      expect(allows({ ...run, startedBy: 'ben' }, { user, starter })).toBe(
        allows(run, { user }) && allows(run, { user: starter }),
      );
    }),
    { seed: 1, numRuns: 400 },
  );
});

it('denies what needs an approval, and says what to do instead', () => {
  const ruling = judge({ verb: 'entity.delete', risk: 'delete', actor: agent }, { user: 'admin' });
  expect(toVerdict(ruling)).toEqual({
    decision: 'deny',
    code: 'approval_required',
    reason: expect.stringMatching(/^entity\.delete needs .* Have a person do it/),
  });
});
