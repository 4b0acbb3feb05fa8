import { commentsOf } from '@playbus/flow';

export interface TextEdit {
  find: string;
  replace: string;
}

export function withPlainBreaks(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/**
 * Replaces passages of a text, each of which must occur once. Every other byte stays, which a
 * model that wrote the whole file again could not promise.
 */
export function applyEdits(text: string, edits: TextEdit[]): { text: string } | { fault: string } {
  const lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
  const places: { start: number; end: number; replace: string }[] = [];
  for (const [index, { find, replace }] of edits.entries()) {
    const literal = withPlainBreaks(find).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    const pattern = new RegExp(literal.replaceAll('\n', '\\r?\\n'), 'g');
    const found = pattern.exec(text);
    if (!found) return { fault: `edits[${index}].find is not in the text. Copy it exactly.` };
    const [start, end] = [found.index, pattern.lastIndex];
    pattern.lastIndex = start + (found[0].startsWith('\r\n') ? 2 : 1);
    if (pattern.test(text))
      return { fault: `edits[${index}].find is in the text more than once. Quote more of it.` };
    places.push({ start, end, replace: replace.replace(/\r?\n/g, lineBreak) });
  }
  let [edited, at] = ['', 0];
  for (const { start, end, replace } of places.sort((a, b) => a.start - b.start)) {
    if (start < at) return { fault: 'Two edits overlap. Make one of them.' };
    edited += text.slice(at, start) + replace;
    at = end;
  }
  return { text: edited + text.slice(at) };
}

export function lostComments(before: string, after: string): string[] {
  const kept = new Set(commentsOf(after).split('\n'));
  return commentsOf(before)
    .split('\n')
    .filter((comment) => !kept.has(comment));
}
