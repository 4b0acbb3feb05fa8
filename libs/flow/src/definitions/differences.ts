import {
  type Difference,
  formatPath,
  isJsonObject,
  type Json,
  type PathSegments,
  sameJson,
} from '@playbus/contracts';

/** The smallest parts in which two documents differ. */
export function differences(
  before: Json | undefined,
  after: Json | undefined,
  at: PathSegments = [],
): Difference[] {
  if (Array.isArray(before) && Array.isArray(after)) return listDifferences(before, after, at);
  if (!isJsonObject(before) || !isJsonObject(after)) {
    return before === after ? [] : [{ path: formatPath(at), before, after }];
  }
  const [old, fresh] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...fresh.keys()])].flatMap((key) =>
    differences(old.get(key), fresh.get(key), [...at, key]),
  );
}

/** The common tail is left out, so that one inserted step does not change all that follow it. */
function listDifferences(before: Json[], after: Json[], at: PathSegments): Difference[] {
  const shorter = Math.min(before.length, after.length);
  let tail = 0;
  while (tail < shorter && sameJson(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [old, fresh] = [before.slice(0, before.length - tail), after.slice(0, after.length - tail)];
  return (old.length > fresh.length ? old : fresh).flatMap((_, index) =>
    differences(old[index], fresh[index], [...at, index]),
  );
}
