import type { WaitingQuestion } from '@playbus/contracts';
import { LineGuard } from './line-guard';
import type { Respondent } from './respondents';

const FIRST = { name: 'Hire', runId: 'r', nodeId: 'days', variable: 'days', text: 'Days?' };
const piped: Pick<Respondent, 'ask'> = {
  ask: async (_question, vet) => (await vet?.('line'), 'line'),
};
const ask = (guard: LineGuard, change = {}, person = piped) =>
  guard.ask(person, { ...FIRST, ...change } as WaitingQuestion, 'r');

it.each([
  ['the same step, in other words', { text: 'Fewer days?', variable: undefined }],
  ['another step for the same variable', { nodeId: 'again' }],
  ['a second run of the same child', { runId: 'other' }],
  ['the rest of a document', { problem: 'Any words.' }],
])('stops at %s, if a secure value is at stake', async (_what, change) => {
  const [guard, trusting] = [new LineGuard(async () => true), new LineGuard(async () => false)];
  await Promise.all([ask(guard), ask(trusting)]);
  await expect(ask(guard, change)).rejects.toThrow('playbus run answer r');
  expect(await ask(trusting, change)).toBe('line');
});

it('goes on to a new question, and lets the input end at an old one', async () => {
  const guard = new LineGuard(async () => true);
  await ask(guard);
  expect(await ask(guard, { name: 'Child' })).toBe('line');
  expect(await ask(guard, {}, { ask: async () => undefined })).toBeUndefined();
});

it('answers the open question, but not one that an earlier command answered', async () => {
  const guard = new LineGuard(async () => true);
  const answer = (nodeId: string) => ({ kind: 'answer' as const, nodeId, text: '', at: '' });
  guard.recall({ name: 'Hire', conversation: [answer('size'), answer('days')] });
  expect(await ask(guard, { problem: 'Not a number.' })).toBe('line');
  await expect(ask(guard, { nodeId: 'size', variable: 'size' })).rejects.toThrow('came again');
});
