import { Proposed } from './proposed';

it('says why a launch waits, and that any other write does', () => {
  const answer = { status: 'proposed', proposalId: 'p1', reviewUrl: '' } as const;
  expect(new Proposed({ ...answer, message: 'A rule asks first.' }).message).toBe(
    'proposed: A rule asks first.',
  );
  expect(new Proposed(answer).message).toContain('as the proposal p1');
});
