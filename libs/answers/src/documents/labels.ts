import { isJsonObject, type Json, type JsonObject, parseJsonOr } from '@playbus/contracts';
import type { Field } from '../declaration';

/** What a document says for each field, by the field's name. */
export type Mentions = Map<string, Json[]>;

const MAX_LABEL = 500;
const LABEL = /^\s*([^:：\s][^:：\t]*)(?:\s*[:：]|\t)/;
/** Different values for one field. Two already make it doubtful. */
const MAX_MENTIONS = 5;

/** `Invoice No.`, `invoice_no` and `invoiceNo` are one label. */
export function labelKey(label: string): string {
  return label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

function asObject(text: string): JsonObject | undefined {
  const value = parseJsonOr(/^```\w*\s([^]*)```$/.exec(text)?.[1] ?? text, null);
  return isJsonObject(value) ? value : undefined;
}

/** Where a line with two fields on it, as PDFs often have, starts its next known label. */
function nextLabel(value: string, isKnown: (label: string) => boolean): number | undefined {
  for (const { index } of value.slice(0, MAX_LABEL).matchAll(/(?<=\s)[\p{L}\p{N}]/gu)) {
    const [, label] = /^([^:：]{1,60})[:：]/.exec(value.slice(index, index + 61)) ?? [];
    if (label && isKnown(label)) return index;
  }
  return undefined;
}

function cellsOf(line = ''): string[] {
  return line.includes('\t') ? line.trim().split(/\t\s*/, 3) : [];
}

/**
 * Whether a row without a colon names columns, so that what stands beside a label is no value: it
 * is wider than two cells, or it is a table's first and no row below starts with a label.
 */
function isHeading(lines: string[], row: number, isKnown: (label: string) => boolean): boolean {
  const [, beside = '', third] = cellsOf(lines[row]);
  if (third !== undefined || isKnown(beside)) return true;
  if (cellsOf(lines[row - 1]).length > 1) return false;
  for (let below = row + 1; ; below++) {
    const [first = '', second] = cellsOf(lines[below]);
    if (second === undefined) return below > row + 1;
    if (isKnown(first)) return false;
  }
}

function* labelledLines(
  text: string,
  isKnown: (label: string) => boolean,
): Generator<[string, string]> {
  const lines = text.replaceAll('\u00a0', ' ').split(/[\r\n\u2028\f]+/);
  for (const [row, line] of lines.entries()) {
    let rest = line;
    while (rest) {
      // A tab parts the cells of a table's row.
      const [start, label] = LABEL.exec(rest.slice(0, MAX_LABEL)) ?? [];
      // A quoted label is a piece of broken JSON, whose value would keep its quotes and comma.
      if (!start || !label || label.trim().endsWith('"') || !isKnown(label)) break;
      if (start.endsWith('\t') && isHeading(lines, row, isKnown)) break;
      const after = rest.slice(start.length);
      const end = nextLabel(after, isKnown) ?? after.length;
      const [value = ''] = after
        .slice(0, end)
        .replace(/^\*\* /, '')
        .trim()
        .split(/ ?\t/, 1);
      rest = after.slice(end);
      yield [label, rest ? value.replace(/ ?[,;|]$/, '') : value];
    }
  }
}

/** The values beside the fields' names or labels, in an object, its JSON, or `Label: value` lines. */
export function findMentions(fields: Record<string, Field>, source: string | JsonObject): Mentions {
  const names = new Map(
    Object.entries(fields).flatMap(([name, { label = name }]) =>
      [name, label].map((one) => [labelKey(one), name] as const),
    ),
  );
  const object = typeof source === 'string' ? asObject(source.trim()) : source;
  const mentions: Mentions = new Map();
  const isKnown = (label: string): boolean => names.has(labelKey(label));
  const pairs = object ? Object.entries(object) : labelledLines(String(source), isKnown);
  for (const [label, value] of pairs) {
    const name = names.get(labelKey(label));
    if (name === undefined || value === null || value === '') continue;
    const values = mentions.get(name) ?? [];
    if (values.length < MAX_MENTIONS && !values.includes(value)) values.push(value);
    mentions.set(name, values);
  }
  return mentions;
}
