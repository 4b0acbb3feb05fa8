/** Matching takes at most the pattern's length times the text's, so the pattern has a limit. */
export const MAX_PATTERN_LENGTH = 1000;

export function escapeLike(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&');
}

/** A backslash at the very end stands for itself; PostgreSQL would refuse it. */
export function completePattern(pattern: string): string {
  return pattern.replace(/\\[^]?/g, (escape) => (escape.length === 1 ? '\\\\' : escape));
}

/** Finds the pieces between `%` signs one after another, leftmost first, and never goes back. */
export function likeTest(pattern: string): (text: string) => boolean {
  const sources = [''];
  for (const [token] of completePattern(pattern).matchAll(/\\?[^]/gu)) {
    if (token === '%') {
      sources.push('');
    } else {
      const code = token.codePointAt(token.startsWith('\\') ? 1 : 0) ?? 0;
      sources[sources.length - 1] += token === '_' ? '[^]' : `\\u{${code.toString(16)}}`;
    }
  }
  const pieces = sources.map(
    (source, index) =>
      new RegExp(index === sources.length - 1 ? `${source}$` : source, index === 0 ? 'uy' : 'ug'),
  );
  return (text: string): boolean => {
    let position = 0;
    for (const piece of pieces) {
      piece.lastIndex = position;
      if (!piece.test(text)) return false;
      position = piece.lastIndex;
    }
    return true;
  };
}
