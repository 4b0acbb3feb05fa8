// The limits that a run meets while it runs. Each gives the failure for the step that passes it.
import { type Json, stringifyJson } from '@playbus/contracts';
import { fail, type Failure } from '@playbus/steps';
import type { Flow, FlowNode } from '../model';
import type { Frame, RunState } from './state';

/** A step's output wraps data that may itself be at the limit of nesting. */
const WRAPPING_LEVELS = 8;
/** Loops multiply when they nest, so a run has a limit of its own: this many full loops. */
const FULL_LOOPS_PER_RUN = 10;
/** What a character can grow to in JSON, as `\u001f` does. */
const MAX_BYTES_PER_CHARACTER = 6;

export function stepExcess({ maxSteps, limits }: Flow, frame: Frame): Failure | undefined {
  if (maxSteps !== undefined) {
    if (frame.jumps <= maxSteps) return undefined;
    return fail('max_steps', `The run has jumped back more than max_steps (${maxSteps}) times.`);
  }
  if (frame.started < limits.steps) return undefined;
  const who = frame.parent ? 'This item' : 'The run';
  return fail('max_steps', `${who} has taken ${limits.steps} steps, which is its max_steps.`);
}

export function actionExcess({ maxSteps }: Flow, { actions }: RunState): Failure | undefined {
  if (maxSteps === undefined || actions < maxSteps) return undefined;
  return fail('max_steps', `The run has taken ${maxSteps} actions, which is its max_steps.`);
}

/** Only for a kind that repeats an action of its own over records, not for a loop. */
export function recordExcess(
  { maxRecords }: Flow,
  { behaviour }: FlowNode,
  items: Json[],
): Failure | undefined {
  if (maxRecords === undefined || !('each' in behaviour) || items.length <= maxRecords)
    return undefined;
  const message = `${items.length} records match, and max_records_per_call is ${maxRecords}. None was changed.`;
  return fail('max_records_per_call', message);
}

export function itemExcess(flow: Flow, state: RunState, items: Json[]): Failure | undefined {
  const limit = flow.limits.items;
  if (items.length > limit) {
    return fail(
      'too_many_items',
      `There are ${items.length} items; a loop takes at most ${limit}.`,
    );
  }
  const total = limit * FULL_LOOPS_PER_RUN;
  if (state.items + items.length > total) {
    return fail('too_many_items', `The loops of one run take at most ${total} items in all.`);
  }
  return dataExcess(flow, items, 'input');
}

export function dataExcess(
  { limits }: Flow,
  value: Json,
  side: 'input' | 'output',
): Failure | undefined {
  const limit = limits.outputBytes;
  const size = measure(value, limit, limits.nesting + WRAPPING_LEVELS);
  if (size * MAX_BYTES_PER_CHARACTER <= limit) return undefined;
  if (Number.isNaN(size)) {
    return fail(`${side}_too_deep`, `The step's ${side} nests more than ${limits.nesting} levels.`);
  }
  if (size <= limit && new TextEncoder().encode(stringifyJson(value)).length <= limit) {
    return undefined;
  }
  return fail(`${side}_too_large`, `The step's ${side} is over the limit of ${limit} bytes.`);
}

/**
 * Between a sixth of the value's size as JSON and all of it, or NaN if it is too deep. It stops
 * once past `room`, and spares small values from being printed.
 */
function measure(value: Json | undefined, room: number, levels: number): number {
  if (typeof value === 'string') return value.length + 2;
  if (typeof value === 'number') return Number.isInteger(value) && Math.abs(value) < 1e4 ? 1 : 4;
  if (typeof value === 'bigint') return String(value).length;
  if (typeof value !== 'object' || value === null) return 1;
  if (levels === 0) return NaN;
  let size = 2;
  if (Array.isArray(value)) {
    for (const item of value) {
      size += measure(item, room - size, levels - 1);
      if (!(size <= room)) break;
    }
    return size;
  }
  for (const key in value) {
    size += key.length + 2 + measure(value[key], room - size, levels - 1);
    if (!(size <= room)) break;
  }
  return size;
}
