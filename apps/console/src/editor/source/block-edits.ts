// Edits to indented YAML. Each touches only the lines of the entry that it is about.
import type { Json } from '@playbus/contracts';
import { isScalar } from 'yaml';
import { printBlock } from './print';
import {
  columnOf,
  type Entry,
  hanging,
  lineEnd,
  lineStart,
  opensLine,
  type Place,
  type Source,
  splice,
} from './syntax';

function printEntry(key: string | number, value: Json, like?: Entry['node']): string {
  return printBlock(typeof key === 'number' ? [value] : { [key]: value }, like);
}

export function replaceInBlock({ text }: Source, entry: Entry, value: Json): string {
  const { start, end, key, head, node } = entry;
  const isItem = typeof key === 'number';
  // The key stays as it was spelt, so only what follows a stand-in is used.
  const printed = printEntry(isItem ? 0 : 'k', value, node).slice(1);
  const [first = '', ...rest] = hanging(printed, columnOf(text, start)).split('\n');
  const anchor = node?.anchor && isScalar(node) ? ` &${node.anchor}` : '';
  const gap = /^ *: +(?=[^\s#&])/.exec(text.slice(head, end))?.[0] ?? `:${anchor} `;
  const opening = isItem ? `-${first}` : gap + first.slice(2);
  const stop = lineEnd(text, end);
  const comment = text.slice(end, stop).trimEnd();
  return splice(text, head, stop, [opening.trimEnd() + comment, ...rest].join('\n'));
}

/** `at` is the index of the entry that it goes in front of. */
export function insertInBlock(
  { text }: Source,
  { entries }: Place,
  at: number,
  key: string | number,
  value: Json,
): string {
  const first = entries[0] as Entry;
  const column = columnOf(text, first.start);
  const indent = ' '.repeat(column);
  const printed = hanging(printEntry(key, value), column);
  const previous = entries[at - 1];
  if (previous) {
    const end = lineEnd(text, previous.end);
    return splice(text, end, end, `\n${indent}${printed}`);
  }
  if (typeof key === 'string' || !opensLine(text, first.start))
    return splice(text, first.start, first.start, `${printed}\n${indent}`);
  const [from] = linesOf(text, first);
  return splice(text, from, from, `${indent}${printed}\n`);
}

/** The entry must not be the only one. */
export function removeFromBlock({ text }: Source, { entries, index }: Place): string {
  const entry = entries[index] as Entry;
  const [from, to] = linesOf(text, entry, entries[index - 1]);
  if (opensLine(text, entry.start)) return splice(text, from, to + 1);
  return splice(text, entry.start, to + text.slice(to).search(/\S/));
}

/** The whole lines of an entry. The comments just above an item of a list are about that item. */
export function linesOf(text: string, entry: Entry, previous?: Entry): [from: number, to: number] {
  let from = lineStart(text, entry.start);
  while (typeof entry.key === 'number' && from > 0) {
    const above = lineStart(text, from - 1);
    if (above < (previous?.end ?? 0) || !/^\s*#/.test(text.slice(above, from))) break;
    from = above;
  }
  return [from, lineEnd(text, entry.end)];
}
