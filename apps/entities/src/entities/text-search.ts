import { inAnyCase } from '@playbus/event-store';
import type { Parameters } from '../records/sql';

const TEXTS = ['record.title', 'record.description'];
const MOST_TRIGRAMS = 16;

/** SQL: the title or the description has this text, in any letter case. */
export function containing(text: string, { bind }: Parameters): string {
  if (/\P{ASCII}/u.test(text)) {
    const pattern = bind(inAnyCase(text));
    return TEXTS.map((column) => `${column} ~ ${pattern}`).join(' OR ');
  }
  // LIKE takes half the time of a regular expression.
  const pattern = bind(`%${text.toLowerCase().replace(/[\\%_]/g, '\\$&')}%`);
  return TEXTS.map((column) => `lower(${column} COLLATE "C") LIKE ${pattern}`).join(' OR ');
}

/** How a letter can stand in `entities_by_text`, where only ASCII is put in lower case. */
function spellings(letter: string): string[] {
  const cases = [letter, letter.toLowerCase(), letter.toUpperCase()]
    .filter((one) => [...one].length === 1)
    .map((one) => one.replace(/[A-Z]/, (capital) => capital.toLowerCase()));
  return [...new Set(cases)];
}

function anySpelling(letters: string[]): string {
  const keys = letters.reduce(
    (starts, letter) => starts.flatMap((start) => spellings(letter).map((one) => start + one)),
    [''],
  );
  return `(${keys.map((key) => `'${key.replace(/['\\]/g, '$&$&')}'`).join(' | ')})`;
}

/** SQL for the index: it holds wherever `containing` does. The text has three letters or more. */
export function mayContain(text: string, { bind }: Parameters): string {
  const letters = [...text];
  const trigrams = letters.slice(2).map((_, at) => anySpelling(letters.slice(at, at + 3)));
  const query = `${trigrams.slice(-MOST_TRIGRAMS).join(' & ')} | long`;
  return `entities.trigrams(${TEXTS.join()}) @@ ${bind(query)}::tsquery`;
}
