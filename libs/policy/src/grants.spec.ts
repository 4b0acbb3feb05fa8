import { grantedCalls } from './grants';

const shown = { verb: 'agent.start', args: { verbs: ['order'], callBudget: 3 } };
const call = (risk, tool = 'order', plan = shown.args) => ({ risk, proposal: { tool, plan } });

it('a gate grants an agent the verbs that it showed, and no others', () => {
  expect(grantedCalls(shown, call('send'))).toBe(3);
  expect(grantedCalls(shown, call('send', 'refund'))).toBe(0);
  expect(grantedCalls(shown, { risk: 'send' })).toBe(0);
  const unlisted = { callBudget: 3 };
  expect(grantedCalls({ ...shown, args: unlisted }, call('send', 'order', unlisted))).toBe(0);
  expect(grantedCalls(shown, call('send', 'order', { ...shown.args, instructions: 'More' }))).toBe(
    0,
  );
  expect(grantedCalls({ ...shown, verb: 'order' }, call('send'))).toBe(0);
});

it.each(['delete', 'configure', 'process', 'access', 'gate'])('it never grants %s', (risk) => {
  expect(grantedCalls(shown, call(risk))).toBe(0);
});
