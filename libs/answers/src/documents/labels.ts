import { isJsonObject, type Json, type JsonObject, parseJson } from '@playbus/contracts';
import type { Field } from '../declaration';

/** What a document says for each field, by the field's name. */
export type Mentions = Map<string, Json[]>;

const MAX_LABEL = 500;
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
    const value = parseJson(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function* labelledLines(text: string): Generator<[string, string]> {
  for (const [line] of text.matchAll(/[^\r\n\u2028\f]+/g)) {
    // A tab parts the cells of a table's row.
    const [start, label] = /^\s*([^:：\t\s][^:：\t]*)[:：\t]/.exec(line.slice(0, MAX_LABEL)) ?? [];
    if (start && label)
      yield [
        label,
        line
          .slice(start.length)
          .replace(/^\*\* /, '')
          .trim(),
      ];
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
  for (const [label, value] of object ? Object.entries(object) : labelledLines(String(source))) {
    const name = names.get(labelKey(label));
    if (name === undefined || value === null || value === '') continue;
    const values = mentions.get(name) ?? [];
    if (values.length < MAX_MENTIONS && !values.includes(value)) values.push(value);
    mentions.set(name, values);
  }
  return mentions;
}
