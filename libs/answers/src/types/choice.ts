import { couldBe, type Declaration, type Outcome } from '../declaration';
import { gist } from '../gist';

const MAX_LISTED = 20;

function loosely(text: string): string {
  return gist(text)
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/(?<=\p{L})[_-](?=\p{L})/gu, ' ')
    .replace(/^the (.+?)(?: one| option)?$/, '$1');
}

/** From the strictest comparison to the loosest. The first that finds anything decides. */
const SPELLINGS: ((text: string) => string)[] = [
  (text): string => text,
  (text): string => text.toLowerCase(),
  loosely,
];

export function readChoice(text: string, { options = [] }: Declaration): Outcome {
  for (const spell of SPELLINGS) {
    const answer = spell(text);
    const [value, ...others] = new Set(options.filter((one) => spell(String(one)) === answer));
    if (value === undefined || answer === '') continue;
    if (others.length === 0) return { value };
    const problem = 'That fits more than one option. Write it exactly.';
    return { problem, detail: couldBe([value, ...others]) };
  }
  const more = options.length > MAX_LISTED ? ` and ${options.length - MAX_LISTED} more` : '';
  return { problem: `Choose one of: ${options.slice(0, MAX_LISTED).join(', ')}${more}.` };
}
