import type { Expression } from '../syntax/tree';

/** `start` is a whole or a base URL; `query` includes the fragment. */
type UrlPosition = 'start' | 'credentials' | 'host' | 'path' | 'query';

// As lenient as URL parsers are: any number of slashes, either way round, may follow the scheme.
const ORIGIN = /^\s*(?:[a-z][a-z\d+.-]*:[/\\\t\r\n]*)?[^/\\?#]*/i;

/** The author's own words in a part of a template. */
export function wordsOf(part: Expression): string {
  return part.kind === 'literal' && typeof part.value === 'string' ? part.value : '';
}

/** Where in a URL each part of a template begins, going by the author's words alone. */
export function urlPositions(parts: Expression[]): UrlPosition[] {
  const pieces = parts.map((part) => (part.kind === 'literal' ? wordsOf(part) : 'x'));
  const outline = pieces.join('');
  const origin = ORIGIN.exec(outline)?.[0] ?? '';
  const start = outline.search(/\S/);
  const query = outline.search(/[?#]|$/);
  const credentialsEnd = origin.lastIndexOf('@');
  let next = 0;
  return pieces.map((piece): UrlPosition => {
    const offset = next;
    next += piece.length;
    if (offset === start) return 'start';
    if (offset < origin.length) return offset < credentialsEnd ? 'credentials' : 'host';
    return offset < query ? 'path' : 'query';
  });
}
