import type { Question, Utterance } from '@playbus/contracts';
import { answerTo } from './transcript';

const at = (second: number) => `2027-01-01T00:00:0${second}.000Z`;
const asked = (second: number, secure?: boolean): Question => ({
  id: 'size',
  text: 'Size?',
  userId: 'mia',
  type: 'text',
  askedAt: at(second),
  secure,
});
const said = (...lines: [Utterance['kind'], string, string?][]): Utterance[] =>
  lines.map(([kind, text, nodeId = 'size'], second) => ({ kind, text, nodeId, at: at(second) }));

it('finds the answer that was taken, for each time that a step asked', () => {
  const conversation = said(
    ['question', 'Size?'],
    ['answer', 'huge'],
    ['refusal', 'Not an option.'],
    ['answer', 'red', 'colour'],
    ['answer', 'Large'],
    ['question', 'Size?'],
    ['answer', 'Small'],
  );
  expect(answerTo(asked(0), conversation)).toBe('Large');
  expect(answerTo(asked(5), conversation)).toBe('Small');
  expect(answerTo(asked(5, true), conversation)).toBe('••••••');
});

it('finds none for a question that timed out, though a later one was answered', () => {
  const conversation = said(
    ['question', 'Size?'],
    ['timeout', 'No answer.'],
    ['question', 'Size?'],
    ['answer', 'Small'],
  );
  expect(answerTo(asked(0), conversation)).toBeUndefined();
});
