/** Thrown for a write that became a proposal: it has not happened, and it has not failed. */
export class Proposed extends Error {
  override readonly name = 'Proposed';

  constructor(
    readonly answer: {
      status: 'proposed';
      proposalId: string;
      reviewUrl: string;
      message?: string;
    },
  ) {
    // A launch says why it waits.
    super(
      answer.message
        ? `${answer.status}: ${answer.message}`
        : `This waits for a person's approval, as the proposal ${answer.proposalId}.`,
    );
  }
}
