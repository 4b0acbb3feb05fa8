import { type Definition, isJsonObject } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';

const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });
const FILLERS = new Set(['a', 'an', 'and', 'for', 'in', 'it', 'of', 'on', 'the', 'this', 'to']);

/** Without letter case, accents or plurals. */
function wordsOf(...texts: unknown[]): Set<string> {
  const text = texts.filter((one) => typeof one === 'string').join(' ');
  const bare = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  const words = [...WORDS.segment(bare.toLowerCase())]
    .filter(({ isWordLike, segment }) => isWordLike && !FILLERS.has(segment))
    .map(({ segment }) => kindKey(segment));
  return new Set(words);
}

/** Scores a playbook for what someone wants to do, on a kind of entity. Zero is no match. */
export function scorer(intent = '', kind?: string): (playbook: Definition) => number {
  const wanted = [...wordsOf(intent)];
  return ({ name, description, objective, goalTemplate, subjectProfile }) => {
    const own = isJsonObject(subjectProfile) ? subjectProfile.profileSlug : undefined;
    const bothNamed = kind !== undefined && typeof own === 'string';
    if (bothNamed && kindKey(own) !== kindKey(kind)) return 0;
    const named = wordsOf(name);
    const described = wordsOf(description, objective, goalTemplate, own);
    const shared = wanted.reduce(
      (sum, word) => sum + (named.has(word) ? 2 : Number(described.has(word))),
      0,
    );
    return shared > 0 || wanted.length === 0 ? shared + Number(bothNamed) : 0;
  };
}
