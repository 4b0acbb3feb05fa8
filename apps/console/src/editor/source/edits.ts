// From text to text. Whatever an edit is not about stays as it is, to the byte.
import { isJsonObject, type Json, sameJson } from '@playbus/contracts';
import { isCollection } from 'yaml';
import { insertInBlock, linesOf, removeFromBlock, replaceInBlock } from './block-edits';
import { insertInline, removeInline, replaceInline } from './inline-edits';
import { isWithin, listAt, type Path, shifted, valueAt, withValue } from './paths';
import { printBlock } from './print';
import {
  columnOf,
  type Entry,
  opensLine,
  type Place,
  placesAlong,
  readSource,
  type Source,
} from './syntax';

export type Edit = (text: string) => string;

/** `undefined` removes. A new key goes in front of the first of `before`, or else last. */
export function setIn(
  text: string,
  path: Path,
  value: Json | undefined,
  before: Path = [],
): string {
  const source = readSource(text);
  const old = valueAt(source.value, path);
  if (sameJson(old, value)) return text;
  if (value === undefined) return remove(source, path);
  const places = placesAlong(source, path);
  const place = places[path.length - 1];
  const node = path.length === 0 ? source.root : place?.entries[place.index]?.node;
  const inParts = isCollection(node) ? setParts(text, path, old as Json, value) : undefined;
  if (inParts !== undefined) return inParts;
  const last = places.at(-1);
  const reached = path.slice(0, places.length);
  const changed = withValue(source.value, path, value);
  if (!last || last.index >= 0) return replace(source, reached, valueAt(changed, reached) as Json);
  if (last.entries.length === 0) {
    const parent = reached.slice(0, -1);
    return replace(source, parent, valueAt(changed, parent) as Json);
  }
  const ahead = last.entries.findIndex(({ key }) => before.includes(key));
  const at = ahead < 0 ? last.entries.length : ahead;
  return add(source, last, at, reached, valueAt(changed, reached) as Json);
}

/** Part by part, so that the comments among those that stay are kept. */
function setParts(text: string, path: Path, old: Json, value: Json): string | undefined {
  if (isJsonObject(old) && isJsonObject(value)) {
    return [...new Set([...Object.keys(value), ...Object.keys(old)])]
      .filter((key) => !sameJson(valueAt(old, [key]), valueAt(value, [key])))
      .reduce((edited, key) => setIn(edited, [...path, key], valueAt(value, [key])), text);
  }
  if (!Array.isArray(old) || !Array.isArray(value) || old.length * value.length === 0) return;
  const differs = old.findIndex((item, index) => !sameJson(item, value[index]));
  const at = differs < 0 ? old.length : differs;
  if (old.length === value.length) {
    return value.reduce<string>(
      (edited, item, index) =>
        sameJson(item, old[index]) ? edited : setIn(edited, [...path, index], item),
      text,
    );
  }
  const nearer =
    old.length > value.length
      ? setIn(text, [...path, at], undefined)
      : insertIn(text, [...path, at], value[at] as Json);
  return setIn(nearer, path, value);
}

/** Puts an item into a list, so that `path` then leads to it. */
export function insertIn(text: string, path: Path, value: Json): string {
  const source = readSource(text);
  const index = path.at(-1) as number;
  const place = placesAlong(source, path)[path.length - 1];
  if (place?.entries.length) return add(source, place, index, path, value);
  const list = path.slice(0, -1);
  return setIn(text, list, listAt(source.value, list).toSpliced(index, 0, value), ['else']);
}

/** Moves an item, with its comments, in front of the one that is now at `to`. */
export function moveIn(text: string, from: Path, to: Path): string {
  if (isWithin(to, from)) return text;
  const source = readSource(text);
  const moved = (start: string, value: Json): string =>
    setIn(insertIn(start, to, value), shifted(from, to, 1), undefined);
  const value = valueAt(source.value, from) as Json;
  const lines = itemLines(source, from);
  if (lines === undefined) return moved(text, value);
  // A mark keeps the new place while the lines are taken from the old one.
  let mark = 'moving';
  while (text.includes(mark)) mark += '_';
  const marked = moved(lines.includes('#') ? unfolded(source, to) : text, mark);
  const line = new RegExp(`^( *)- ${mark}$`, 'm');
  if (!line.test(marked)) return moved(text, value);
  return marked.replace(line, (_line, indent: string) => lines.replace(/^(?=.)/gm, indent));
}

export function renameKey(text: string, path: Path, name: string): string {
  const source = readSource(text);
  const place = placesAlong(source, path)[path.length - 1];
  const entry = place?.entries[place.index];
  const renamed = [...path.slice(0, -1), name];
  if (!entry) return setIn(setIn(text, renamed, valueAt(source.value, path)), path, undefined);
  const plain = !source.isJson && /^[a-z_][\w-]*$/i.test(name) && printBlock(name) === name;
  return (
    text.slice(0, entry.start) + (plain ? name : JSON.stringify(name)) + text.slice(entry.head)
  );
}

/** The lines of an item of an indented list, without their indentation. */
function itemLines(source: Source, path: Path): string | undefined {
  const { text } = source;
  const place = placesAlong(source, path)[path.length - 1];
  const entry = place?.entries[place.index];
  if (!place || !entry || place.collection.flow || !opensLine(text, entry.start)) return undefined;
  const lines = text.slice(...linesOf(text, entry, place.entries[place.index - 1]));
  return lines.replace(new RegExp(`^ {1,${columnOf(text, entry.start) || 1}}`, 'gm'), (indent) =>
    columnOf(text, entry.start) === 0 ? indent : '',
  );
}

/** A list in brackets has no room for an item's comments, so it is indented first. */
function unfolded(source: Source, item: Path): string {
  const places = placesAlong(source, item);
  const list = item.slice(0, -1);
  const inBrackets = places[list.length]?.collection.flow && !places.at(-2)?.collection.flow;
  return inBrackets ? replace(source, list, listAt(source.value, list)) : source.text;
}

function replace(source: Source, path: Path, value: Json): string {
  const place = placesAlong(source, path).at(-1);
  if (!place) return `${printBlock(value)}\n`;
  const entry = place.entries[place.index] as Entry;
  return (place.collection.flow ? replaceInline : replaceInBlock)(source, entry, value);
}

function add(source: Source, place: Place, at: number, path: Path, value: Json): string {
  const insert = place.collection.flow ? insertInline : insertInBlock;
  return insert(source, place, at, path.at(-1) as string | number, value);
}

function remove(source: Source, path: Path): string {
  const places = placesAlong(source, path);
  const last = places.at(-1) as Place;
  const isWritten = places.length === path.length && last.index >= 0;
  if (isWritten && last.entries.length > 1)
    return (last.collection.flow ? removeInline : removeFromBlock)(source, last);
  // It is the only entry, or it comes from an alias or a merge, which is then written out.
  const outer = path.slice(0, Math.min(places.length, path.length - 1));
  const value = valueAt(withValue(source.value, path, undefined), outer) as Json;
  return setInWhole(source, outer, value);
}

function setInWhole(source: Source, path: Path, value: Json): string {
  const last = placesAlong(source, path).at(-1);
  if (!last || last.index >= 0) return replace(source, path, value);
  return add(source, last, last.entries.length, path, value);
}
