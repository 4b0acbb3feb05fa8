// Keeps what names a step pointing at that step when steps are renamed, moved or removed.
import { isJsonObject, type Json } from '@playbus/contracts';
import { setIn } from '../source/edits';
import { listAt, type Path, valueAt } from '../source/paths';
import type { Outline, Step } from './outline';

const BY_ID = /(?<![\w.])steps\.([\w-]+)/g;
const BY_NUMBER = /(?<![\w.])step\d+(?=\.[A-Za-z_]|\[|\s*\}\}|\s*\|)/g;

type Rewrite = (written: string, isName: boolean) => string;

function* textsIn(value: Json | undefined, at: Path): Generator<[Path, string]> {
  if (typeof value === 'string') yield [at, value];
  else if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* textsIn(item, [...at, index]);
  else if (isJsonObject(value))
    for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...at, key]);
}

/** Every text that may refer to a step, and whether it is just a step's name. */
function mentions({ document, key, steps }: Outline): [Path, string, boolean][] {
  const jumps = steps.filter(({ kind }) => kind?.type === 'goto');
  const names = new Set(
    jumps.flatMap(({ at }) => [[...at, 'goto'].join(), [...at, 'step'].join()]),
  );
  const isName = (at: Path): boolean =>
    names.has(at.join()) ||
    (at[0] === 'metadata' && at.at(-2) === 'nodeIds') ||
    (at.length === 4 && at[1] === 'edges' && (at[3] === 'source' || at[3] === 'target'));
  return [[key], ['templates'], ['metadata', 'dataContract']]
    .flatMap((at) => [...textsIn(valueAt(document, at), at)])
    .map(([at, written]) => [at, written, isName(at)]);
}

function rewritten(text: string, outline: Outline, rewrite: Rewrite): string {
  return mentions(outline).reduce((edited, [at, written, isName]) => {
    const changed = rewrite(written, isName);
    return changed === written ? edited : setIn(edited, at, changed);
  }, text);
}

export function withId(text: string, step: Step, id = step.id): string {
  const { at, written } = step;
  // A bare `- end` has no keys to put an id among.
  if (Object.keys(written).length === 0) return setIn(text, at, { id, end: null });
  return setIn(text, [...at, 'id'], id, Object.keys(written));
}

export function renameStep(text: string, outline: Outline, step: Step, id: string): string {
  const renamed = rewritten(pinIds(text, outline), outline, (written, isName) => {
    if (isName) return written === step.id ? id : written;
    return written.replace(BY_ID, (whole, name) => (name === step.id ? `steps.${id}` : whole));
  });
  return withId(renamed, step, id);
}

/** `fetch` and `fetch_2` go by their order, so they are written out if one of them is named. */
export function pinIds(text: string, outline: Outline): string {
  const named = new Set(
    mentions(outline).flatMap(([, written, isName]) =>
      isName ? written : [...written.matchAll(BY_ID)].map(([, id]) => id),
    ),
  );
  const unnamed = [...outline.byId.values()].filter(({ stem }) => stem !== undefined);
  const stems = new Set(unnamed.filter(({ id }) => named.has(id)).map(({ stem }) => stem));
  return unnamed
    .filter((step) => stems.has(step.stem))
    .filter((step) => unnamed.some((other) => other !== step && other.stem === step.stem))
    .reduce((edited, step) => withId(edited, step), text);
}

/** `stepN` counts the top-level steps. One that leaves them is named by its id from then on. */
export function renumber(
  text: string,
  outline: Outline,
  moved: (at: Path) => Path | undefined,
): string {
  const leaving = new Set<Step>();
  const rename = (name: string, prefix: string): string => {
    const at = [outline.key, Number(name.slice(4)) - 1];
    const isStep =
      !outline.byId.has(name) && listAt(outline.document, [outline.key])[at[1] as number];
    const step = isStep && outline.steps.find((one) => one.at.join() === at.join());
    if (!step) return name;
    const after = moved(at);
    if (after?.length === 2) return `step${(after[1] as number) + 1}`;
    leaving.add(step);
    return prefix + step.id;
  };
  const edited = rewritten(text, outline, (written, isName) => {
    if (isName) return /^step\d+$/.test(written) ? rename(written, '') : written;
    return written.replace(BY_NUMBER, (name) => rename(name, 'steps.'));
  });
  const twins = [...outline.byId.values()].filter(({ stem }) =>
    [...leaving].some((step) => stem !== undefined && stem === step.stem),
  );
  return twins.reduce((pinned, step) => withId(pinned, step), edited);
}
