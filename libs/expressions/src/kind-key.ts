import { LRUCache } from 'lru-cache';
import pluralize from 'pluralize';

// Longer than any kind's name. Events may carry any text here, and it is not worth keeping.
const MAX_LENGTH = 200;

const keys = new LRUCache<string, string>({ max: 10_000 });

/** What the singular and plural names of a kind share, in any letter case: `Deals` gives `deal`. */
export function kindKey(name: string): string {
  if (name.length > MAX_LENGTH) return name.toLowerCase();
  let key = keys.get(name);
  if (key === undefined) {
    // The rules know words such as "people" only at a word boundary, which `_` is not.
    const words = name.trim().toLowerCase().split('_');
    // By way of the plural, because some singulars look like plurals: "lens" is not many "len".
    const last = pluralize.singular(pluralize.plural(words.pop() ?? ''));
    key = [...words, last].join('_');
    keys.set(name, key);
  }
  return key;
}
