import {
  type ActiveTrigger,
  type Json,
  parseJson,
  sameJson,
  stringifyJson,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import type { Checked } from '@playbus/flow';

type Unnamed = Omit<ActiveTrigger, 'id'>;

/** From the closest likeness to the loosest, so that an edited trigger keeps its id too. */
const LIKENESSES: ((trigger: Unnamed) => unknown[])[] = [
  ({ eventPattern, filters, on, where, schedule, worker, params }): unknown[] => [
    eventPattern,
    filters,
    on,
    where,
    schedule,
    worker?.key,
    params,
  ],
  ({ eventPattern, filters, schedule, worker }): unknown[] => [
    eventPattern,
    filters,
    schedule?.cron,
    worker?.key,
  ],
  ({ eventPattern, worker }): unknown[] => [eventPattern, worker?.key],
  ({ schedule, worker }): unknown[] => [Boolean(schedule), worker?.key],
];

/** A version's triggers, each with the id of the earlier one that it most resembles. */
export function identify(
  { triggers, runnable: { maxRecursion } }: Checked,
  earlier: ActiveTrigger[],
  seed: [id: string, revision: number],
): ActiveTrigger[] {
  const unnamed = triggers.flatMap((trigger): Unnamed[] => {
    if (trigger.type === 'manual') return [];
    const { type: _type, ...model } = trigger;
    return [{ ...model, maxRecursion }];
  });
  const free = new Set(earlier);
  const ids: (string | undefined)[] = [];
  for (const traits of LIKENESSES) {
    // Stored triggers have been through JSON, which drops what is undefined.
    const likeness = (trigger: Unnamed): Json => parseJson(stringifyJson(traits(trigger)));
    const olds = [...free].map((old) => ({ old, looks: likeness(old) }));
    unnamed.forEach((trigger, index) => {
      if (ids[index]) return;
      const wanted = likeness(trigger);
      const heir = olds.find(({ old, looks }) => free.has(old) && sameJson(looks, wanted))?.old;
      if (heir && free.delete(heir)) ids[index] = heir.id;
    });
  }
  return unnamed.map((trigger, index) => ({
    id: ids[index] ?? derivedId('trigger', ...seed, index),
    ...trigger,
  }));
}
