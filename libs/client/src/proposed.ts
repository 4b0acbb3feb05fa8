/** Thrown for a write that became a proposal: it has not happened, and it has not failed. */
export class Proposed extends Error {
  override readonly name = 'Proposed';

  constructor(readonly answer: { status: 'proposed'; proposalId: string; reviewUrl: string }) {
    super(`This waits for a person's approval, as the proposal ${answer.proposalId}.`);
  }
}
