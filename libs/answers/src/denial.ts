const BEFORE =
  /(?:^|\W)(?:not|isn't|wasn't|no longer|except|instead of|rather than|(?:don't|do not|never) (?:use|(?:send|write|mail|email)(?: it| that| anything)?(?: to)?)) [^\p{L}\p{N}]*$/u;
const AFTER =
  /^[^\p{L}\p{N},.;]* (?:(?:is|was)(?: not|n't) (?:mine|ours|it|right|correct|the (?:right )?one)|(?:is|was) (?:wrong|incorrect))\b/u;

/**
 * Whether a sentence names a value only to rule it out. Not any negation does: "I have not had
 * K7-2041" means that order.
 */
export function isDenied(before: string[], after: string[]): boolean {
  const plain = (words: string[]): string => words.join(' ').toLowerCase().replaceAll('’', "'");
  return BEFORE.test(`${plain(before.slice(-6))} `) || AFTER.test(` ${plain(after.slice(0, 6))}`);
}
