// Where the parts of a YAML or JSON text are.
import type { Json } from '@playbus/contracts';
import {
  type CST,
  type Document,
  isCollection,
  isMap,
  isPair,
  isScalar,
  type ParsedNode,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import type { Path } from './paths';

export type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/** A key with its value, or an item of a list. */
export interface Entry {
  /** At its key or its dash. */
  start: number;
  /** After its last character, before any comment. */
  end: number;
  key: string | number;
  /** Where its key or dash ends. */
  head: number;
  node: ParsedNode | null;
}

export interface Source {
  text: string;
  root: ParsedNode | null;
  value: Json | undefined;
  isJson: boolean;
}

/** `value` is absent if the text does not parse. */
export function readSource(text: string): Source {
  const document: Document.Parsed = parseDocument(text, {
    schema: 'core',
    merge: true,
    intAsBigInt: true,
    keepSourceTokens: true,
  });
  visit(document, {
    Scalar(_key, node) {
      const small = typeof node.value === 'bigint' && Number.isSafeInteger(Number(node.value));
      if (small) node.value = Number(node.value);
    },
  });
  return {
    text,
    root: document.contents,
    value: valueOf(document),
    isJson: /^\s*\{\s*"/.test(text),
  };
}

function valueOf(document: Document.Parsed): Json | undefined {
  try {
    return document.errors.length > 0 ? undefined : (document.toJS({ maxAliasCount: 1e4 }) as Json);
  } catch {
    // An alias without its anchor.
    return undefined;
  }
}

function entriesOf(text: string, collection: Collection): Entry[] {
  if (isMap(collection)) {
    return collection.items.map(({ key, value }) => ({
      start: key.range[0],
      end: endOf(text, value ?? key),
      key: isScalar(key) ? (key.source ?? String(key.value)) : '',
      head: key.range[1],
      node: value,
    }));
  }
  const tokens = collection.flow ? [] : (collection.srcToken as CST.BlockSequence).items;
  const dashes = tokens.flatMap(({ start }) => start.filter(({ type }) => type === 'seq-item-ind'));
  return collection.items.map((item, index) => {
    const node = item as ParsedNode;
    const start = dashes[index]?.offset ?? node.range[0];
    return { start, end: endOf(text, node), key: index, head: start, node };
  });
}

/** The parser's own range of a block also takes in the comments and blank lines after it. */
function endOf(text: string, node: ParsedNode): number {
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  if (last) return endOf(text, (isPair(last) ? (last.value ?? last.key) : last) as ParsedNode);
  let end = node.range[1];
  while (/\s/.test(text[end - 1] ?? '')) end -= 1;
  return end;
}

export interface Place {
  collection: Collection;
  entries: Entry[];
  /** Of the key that the path names at this depth, or -1. */
  index: number;
}

/** The collections that a path goes through, as far as they are written out. */
export function placesAlong({ text, root }: Source, path: Path): Place[] {
  const places: Place[] = [];
  let node = root;
  for (const key of path) {
    if (!isCollection(node) || isMap(node) !== (typeof key === 'string')) break;
    const entries = entriesOf(text, node);
    const index = entries.findIndex((entry) => entry.key === key);
    places.push({ collection: node, entries, index });
    node = entries[index]?.node ?? null;
  }
  return places;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

export function opensLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === '';
}

export function splice(text: string, from: number, to: number, inserted = ''): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

/** Indents every line but the first. */
export function hanging(lines: string, columns: number): string {
  return lines.replace(/\n(?=[^\n])/g, `\n${' '.repeat(columns)}`);
}
