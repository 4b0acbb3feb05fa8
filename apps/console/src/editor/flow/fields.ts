// Where each field of a step is written, under whichever of its spellings the author chose.
import { isJsonObject, type Json, type JsonObject } from '@playbus/contracts';
import { instantOf } from '@playbus/expressions';
import type { StepKind } from '@playbus/steps';
import { setIn } from '../source/edits';
import { type Path, valueAt } from '../source/paths';
import type { Outline, Step } from './outline';

const NESTED_STEPS = ['then', 'elif', 'else', 'do', 'on_error'];

/** Holds the keys that every step takes, such as `label` and `retry`. */
export function optionsAt({ shape }: Outline, { at }: Step): Path {
  return shape === 'graph' ? [...at, 'data'] : at;
}

function keywordOf({ kind, written }: Step): string | undefined {
  return kind?.keyword !== undefined && kind.keyword in written ? kind.keyword : undefined;
}

/** `wait: 2h` and `wait: <time>` are short for one key each. */
function waitFields({ written: { wait = null } }: Step): JsonObject {
  if (wait === null || isJsonObject(wait)) return wait ?? {};
  return { [instantOf(wait) === undefined ? 'duration' : 'until']: wait };
}

export function fieldPath(outline: Outline, step: Step, name: string): Path {
  const { type, aliases = {}, fields } = step.kind as StepKind;
  const isOutput = step.written.type === 'output' || step.written.tool === 'output';
  const base = [...optionsAt(outline, step), ...(isOutput ? ['config'] : [])];
  if (isOutput && type === 'set_state') return base;
  const keyword = keywordOf(step);
  const spellings = [
    name,
    ...Object.keys(aliases).filter((alias) => aliases[alias] === name && alias !== keyword),
  ];
  const written = [base, [...base, 'payload']]
    .flatMap((holder) => spellings.map((spelling) => [...holder, spelling]))
    .find((path) => valueAt(outline.document, path) !== undefined);
  if (written) return written;
  if (keyword === 'wait') return [...base, keyword, name];
  if (keyword && name === Object.keys(fields)[0]) return [...base, keyword];
  return [...base, keyword === 'each' ? (spellings.at(-1) as string) : name];
}

export function fieldValue(outline: Outline, step: Step, name: string): Json | undefined {
  const path = fieldPath(outline, step, name);
  return path.at(-2) === 'wait' ? waitFields(step)[name] : valueAt(outline.document, path);
}

export function setField(
  text: string,
  outline: Outline,
  step: Step,
  name: string,
  value: Json | undefined,
): string {
  const path = fieldPath(outline, step, name);
  if (path.at(-2) === 'wait' && !isJsonObject(step.written.wait)) {
    const { [name]: _old, ...others } = waitFields(step);
    const all = value === undefined ? others : { ...others, [name]: value };
    const isShort = Object.keys(all).every((key) => key === 'duration');
    return setIn(text, path.slice(0, -1), isShort ? (all.duration ?? null) : all);
  }
  // The keyword also says what the step is, so it stays when it is emptied.
  const emptied = path.at(-1) === keywordOf(step) ? null : undefined;
  return setIn(text, path, value ?? emptied, NESTED_STEPS);
}
