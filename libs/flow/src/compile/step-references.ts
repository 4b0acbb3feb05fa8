// References to what an earlier step gave: `steps.find.output.count`, `step1.deals`, `deal`.
import { didYouMean } from '@playbus/contracts';
import { kindKey, type Path, type Segment } from '@playbus/expressions';
import type { Site } from './blocks';
import { type Directory, foundKind, lineage, sees } from './directory';

export interface StepAccess {
  site: Site;
  /** The names that lead to the value which is bound. */
  head: string[];
  /** The rest of the path, which leads on from that value. */
  rest: Segment[];
  /** Its whole output, one field of that, all the records that it found, or each of them. */
  form: 'output' | 'field' | 'list' | 'each';
}

export type Fault = [code: string, message: string, hint?: string];

const PER_RECORD_OUTPUT = ['count', 'skipped', 'results'];

/** `prefix` is the part of the path that names the step. */
export function accessTo(site: Site, prefix: string[], path: Path): StepAccess {
  const tail = path.slice(prefix.length);
  const inner = tail[0] === 'output' ? tail.slice(1) : tail;
  const [key, ...rest] = inner;
  const form = typeof key === 'string' ? recordForm(site, key, rest) : undefined;
  if (form) return { site, head: [...prefix, key as string], rest, form };
  if (inner !== tail || typeof key !== 'string')
    return { site, head: [...prefix, 'output'], rest: inner, form: 'output' };
  return { site, head: [...prefix, key], rest, form: 'field' };
}

/** Whether `name` means the records of a query, and if so, all together or one by one. */
export function recordForm(site: Site, name: string, rest: Segment[]): 'list' | 'each' | undefined {
  const { kind } = site.step;
  if (!kind?.output?.entities || name === 'count') return undefined;
  // Synap's served schema calls the list `results`.
  if (name === 'entities' || name === 'results') return 'list';
  const key = foundKind(site);
  if (kindKey(name) !== key) return kind.finds && name === 'entity' ? 'each' : undefined;
  // Some names, such as `staff`, are their own plural. An index then tells which is meant.
  const isIndexed = rest.length > 0 && typeof rest[0] !== 'string';
  return name.toLowerCase() === key && !isIndexed ? 'each' : 'list';
}

export function orderFault(reader: Site, target: Site): Fault | undefined {
  if (sees(reader, target)) return undefined;
  const { id } = target.step;
  const around = lineage(reader);
  const loop = lineage(target.loop).findLast((site) => !around.slice(1).includes(site));
  if (loop) {
    const hint = `Its outputs are in "steps.${loop.step.id}.results", once the loop has ended.`;
    return [
      'step_in_loop',
      `The step "${id}" is inside the loop "${loop.step.id}", and this one is not.`,
      hint,
    ];
  }
  const hint =
    'A step reads only those that lead to it. To carry a value into another pass or item, "set" a variable.';
  return ['step_not_earlier', `The step "${id}" does not come before this one.`, hint];
}

export function fieldFault(
  { site, head, rest, form }: StepAccess,
  directory: Directory,
): Fault | undefined {
  const key = form === 'output' ? rest[0] : head.at(-1);
  const { id, kind } = site.step;
  if (!kind?.output || form === 'list' || form === 'each' || key === undefined) return undefined;
  const perRecord = directory.traits.get(site)?.perRecord && !kind.output.entities;
  const own = [...Object.keys(kind.output), ...(kind.alsoGives?.(site.step.source) ?? [])];
  const known = perRecord ? PER_RECORD_OUTPUT : own;
  // A step whose failure was handled gives these two.
  if ([...known, 'error', 'code'].includes(key as string)) return undefined;
  const records = foundKind(site);
  const names = records ? [...known, records] : known;
  const hint = perRecord
    ? `It runs once per record, so it gives ${known.join(', ')}. To work with each result, put both steps in an "each".`
    : (didYouMean(`${key}`, names) ?? `It gives ${names.join(', ') || 'nothing'}.`);
  return ['unknown_field', `The output of the step "${id}" has no "${key ?? '[*]'}".`, hint];
}
