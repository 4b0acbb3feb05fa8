import { isJsonObject, type Json, type JsonObject, parseJson } from '@playbus/contracts';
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
  try {
    const value = parseJson(/^```\w*\s([^]*)```$/.exec(text)?.[1] ?? text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Where a line with two fields on it, as PDFs often have, starts its next known label. */
function nextLabel(value: string, isKnown: (label: string) => boolean): number | undefined {
  for (const { index } of value.slice(0, MAX_LABEL).matchAll(/(?<=\s)[\p{L}\p{N}]/gu)) {
    const [, label] = /^([^:：]{1,60})[:：]/.exec(value.slice(index, index + 61)) ?? [];
    if (label && isKnown(label)) return index;
  }
  return undefined;
}

function* labelledLines(
  text: string,
  isKnown: (label: string) => boolean,
): Generator<[string, string]> {
  for (let [rest] of text.replaceAll('\u00a0', ' ').matchAll(/[^\r\n\u2028\f]+/g)) {
    while (rest) {
      // A tab parts the cells of a table's row.
      const [start, label] = LABEL.exec(rest.slice(0, MAX_LABEL)) ?? [];
      // A quoted label is a piece of broken JSON, whose value would keep its quotes and comma.
      if (!start || !label || label.trim().endsWith('"') || !isKnown(label)) break;
      const after = rest.slice(start.length);
      const end = nextLabel(after, isKnown) ?? after.length;
      const value = after
        .slice(0, end)
        .replace(/^\*\* /, '')
        .trim();
      rest = after.slice(end);
      // Two labels side by side are a table's heading.
      if (!start.endsWith('\t') || !isKnown(value))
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
