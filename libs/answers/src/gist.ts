// Only words that cannot change an answer's meaning. Any other word makes a reader refuse, so
// "not tomorrow" and "more than 5" are never taken for "tomorrow" and "5".
const OPENING = new RegExp(
  "^(?:(?:please|um+|well|hi|i think|i need|i want|i'd like|i would like|i'll take|i choose|" +
    "the (?:amount|number|date|answer) is|it's|its|it is|it was|that's|that is|make it|let's say|let's do|let's go with|go with|" +
    'how about|just|exactly),? )+',
);
const CLOSING = /(?:,? (?:please|thanks|thank you|works|is fine))+$/;

/** An answer in lower case, without its courtesies, quotes and closing punctuation. */
export function gist(text: string): string {
  const bare = (words: string): string => words.replace(/[ .!]+$/, '');
  const words = text
    // Full-width digits and letters, and nothing else: NFKC would turn "10²" into "102".
    .replace(/[\uFF01-\uFF5E]/g, (wide) => wide.normalize('NFKC'))
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
  return bare(bare(words).replace(OPENING, '').replace(CLOSING, '')).replace(
    /^["“'](.+)["”']$/,
    '$1',
  );
}
