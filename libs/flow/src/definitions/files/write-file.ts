import {
  DEFAULT_LIMITS,
  type DefinitionKind,
  type DefinitionStatus,
  isJsonObject,
  type Json,
  type JsonObject,
  sameJson,
  stringifyJson,
} from '@playbus/contracts';
import { CST, Document, isMap, isSeq, Lexer, parseDocument } from 'yaml';
import { parseText, YAML_OPTIONS } from './parse-text';
import { impliedKind } from './read-file';

const PRINTING = { lineWidth: 0 };
const CREATING = { aliasDuplicateObjects: false };

export interface Written {
  kind: DefinitionKind;
  document: JsonObject;
  /** Left out of the text if it is `defaultStatus` and the source does not name one. */
  status: DefinitionStatus;
  defaultStatus: DefinitionStatus;
  /** An earlier text of it, to keep as much of as possible. */
  source: string | null;
}

/** A file that reads as the document: its source, edited only where the two differ. */
export function writeDefinitionFile(written: Written): { format: 'yaml' | 'json'; source: string } {
  const { kind, document, status, defaultStatus, source } = written;
  const old = source === null ? {} : read(source);
  const fields: JsonObject = {
    ...(old.$schema !== undefined && { $schema: old.$schema }),
    ...((source === null || old.kind !== undefined || impliedKind(document) !== kind) && { kind }),
    name: document.name ?? null,
    ...((old.status !== undefined || status !== defaultStatus) && { status }),
    ...document,
  };
  const format = source?.trimStart().startsWith('{') && !commentsOf(source) ? 'json' : 'yaml';
  if (source !== null && sameJson(old, fields)) return { format, source };
  if (format === 'yaml') {
    // An edit may show through an alias, and a key "<<" would be read as a merge.
    const faithful = (text?: string): string | undefined =>
      text !== undefined && sameJson(read(text), fields) ? text : undefined;
    const text =
      faithful(source === null ? undefined : edit(source, old, fields)) ??
      faithful(new Document(fields, CREATING).toString(PRINTING));
    if (text) return { format, source: text };
  }
  return { format: 'json', source: `${stringifyJson(fields, 2)}\n` };
}

/** A text's comments, which are all that it can say beyond its document. */
export function commentsOf(source: string | null): string {
  let previous = '';
  let comments = '';
  for (const token of source?.includes('#') ? new Lexer().lex(source) : []) {
    if (previous !== CST.SCALAR && token.startsWith('#')) comments += `${token.trimEnd()}\n`;
    previous = token;
  }
  return comments;
}

function read(source: string): JsonObject {
  const value = parseText(source, DEFAULT_LIMITS).documents[0]?.value;
  return isJsonObject(value) ? value : {};
}

/** Gives up where an edit would leave an alias without its anchor. */
function edit(source: string, old: JsonObject, fields: JsonObject): string | undefined {
  const yaml: Document = parseDocument(source, YAML_OPTIONS);
  const update = (path: (string | number)[], before: Json | undefined, after: Json): void => {
    if (sameJson(before, after)) return;
    const node = yaml.getIn(path, true);
    if (isMap(node) && isJsonObject(before) && isJsonObject(after)) {
      const earlier = new Map(Object.entries(before));
      for (const key of earlier.keys()) if (!Object.hasOwn(after, key)) node.delete(key);
      for (const [key, value] of Object.entries(after))
        update([...path, key], earlier.get(key), value);
    } else if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
      // Items that stay, wherever they move, keep their comments.
      const { items } = node;
      const moved = before.length !== after.length;
      if (!moved) after.forEach((item, index) => update([...path, index], before[index], item));
      else {
        node.items = after.map(
          (item) =>
            items[before.findIndex((was) => sameJson(was, item))] ??
            yaml.createNode(item, CREATING),
        );
      }
    } else {
      const inPlace = typeof after === 'string' && typeof before === 'string';
      yaml.setIn(path, inPlace ? after : yaml.createNode(after, CREATING));
    }
  };
  try {
    update([], old, fields);
    return yaml.toString(PRINTING);
  } catch {
    return undefined;
  }
}
