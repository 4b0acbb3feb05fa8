// Edits between brackets: all of JSON, and YAML's `{ }` and `[ ]`.
import type { Json } from '@playbus/contracts';
import { printInline } from './print';
import {
  type Entry,
  hanging,
  lineEnd,
  lineStart,
  opensLine,
  type Place,
  type Source,
  splice,
} from './syntax';

const COMMA_AHEAD = /^(?:\s|#.*\n)*,/;

function indentAt(text: string, offset: number): number {
  return text.slice(lineStart(text, offset)).search(/\S/);
}

function print({ text, isJson }: Source, beside: Entry, value: Json, like?: Entry['node']): string {
  const printed = printInline(value, { isJson, spread: opensLine(text, beside.start) }, like);
  return hanging(printed, indentAt(text, beside.start));
}

export function replaceInline(source: Source, entry: Entry, value: Json): string {
  const { text } = source;
  const printed = print(source, entry, value, entry.node);
  const from = entry.node?.range[0] ?? entry.end;
  if (from < entry.end) return splice(text, from, entry.end, printed);
  return splice(text, entry.head, entry.end, `: ${printed}`);
}

/** The collection must have an entry already. */
export function insertInline(
  source: Source,
  { entries }: Place,
  at: number,
  key: string | number,
  value: Json,
): string {
  const { text } = source;
  const beside = entries[Math.max(at - 1, 0)] as Entry;
  const name = typeof key === 'string' ? `${printInline(key, source)}: ` : '';
  const printed = name + print(source, beside, value);
  const gap = opensLine(text, beside.start) ? `\n${' '.repeat(indentAt(text, beside.start))}` : ' ';
  if (at === 0) return splice(text, beside.start, beside.start, `${printed},${gap}`);
  const stop = lineEnd(text, beside.end);
  const [, comma, comment] = /^\s*(,?)(\s+#.*)$/.exec(text.slice(beside.end, stop)) ?? [];
  if (comment && gap !== ' ')
    return splice(text, beside.end, stop, `,${comment}${gap}${printed}${comma}`);
  return splice(text, beside.end, beside.end, `,${gap}${printed}`);
}

/** The entry must not be the only one. */
export function removeInline({ text }: Source, { entries, index }: Place): string {
  const { start, end } = entries[index] as Entry;
  const next = entries[index + 1];
  const [from, to] = next ? [end, next.start] : [(entries[index - 1] as Entry).end, start];
  if (!text.slice(from, to).includes('#'))
    return next ? splice(text, start, to) : splice(text, from, end);
  // The comments between the two stay, and YAML allows a comma after the last entry.
  const comma = COMMA_AHEAD.exec(text.slice(end))?.[0].length;
  return splice(comma ? splice(text, end + comma - 1, end + comma) : text, start, end);
}
