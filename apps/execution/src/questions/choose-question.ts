import { type Question, Refusal, type User } from '@playbus/contracts';

/** A user's own oldest question, or else the oldest. */
export function nextQuestion(open: Question[], userId?: string): Question | undefined {
  return open.find((question) => question.userId === userId) ?? open[0];
}

export const NOT_OPEN = new Refusal(
  'conflict',
  'question_not_open',
  'That question is not open. It may have been answered, or have run out of time.',
);

/** The question that an answer from this user goes to. */
export function chooseQuestion(open: Question[], user: User, id?: string): Question | Refusal {
  const question = id ? open.find((one) => one.id === id) : nextQuestion(open, user.id);
  if (!question) {
    const message = 'This run is not waiting for an answer.';
    return id ? NOT_OPEN : new Refusal('conflict', 'run_not_asking', message);
  }
  if (question.userId === user.id || user.role === 'admin') return question;
  const message = 'Only the user who was asked, or an admin, can answer this question.';
  return new Refusal('forbidden', 'not_your_question', message);
}
