import { isJsonObject, type Json } from '@playbus/contracts';

/** Leads from the root of a definition to one of its values. */
export type Path = readonly (string | number)[];

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>((value, key) => {
    if (Array.isArray(value)) return typeof key === 'number' ? value[key] : undefined;
    return isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }, root);
}

export function listAt(root: Json | undefined, path: Path): Json[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((key, depth) => path[depth] === key);
}

/** Where `path` leads once an item has been put in at `item` (1), or taken out (-1). */
export function shifted(path: Path, item: Path, by: 1 | -1): Path {
  const depth = item.length - 1;
  const index = path[depth];
  if (typeof index !== 'number' || !isWithin(path, item.slice(0, -1))) return path;
  return index >= (item[depth] as number) ? path.with(depth, index + by) : path;
}

/** A copy with `value` at `path`, and whatever was missing on the way there. */
export function withValue(root: Json | undefined, path: Path, value: Json | undefined): Json {
  const [key, ...rest] = path;
  if (key === undefined) return value ?? null;
  const removes = value === undefined && rest.length === 0;
  const inner = removes ? [] : [withValue(valueAt(root, [key]), rest, value)];
  if (typeof key === 'number') return listAt(root, []).toSpliced(key, 1, ...inner);
  const entries = new Map(Object.entries(isJsonObject(root) ? root : {}));
  if (removes) entries.delete(key);
  else entries.set(key, inner[0] as Json);
  return Object.fromEntries(entries);
}
