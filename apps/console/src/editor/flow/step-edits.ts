// What the views do to a flow's steps, from text to text. `outline` is that of the text.
import type { JsonObject } from '@playbus/contracts';
import type { StepKind } from '@playbus/steps';
import { insertIn, moveIn, setIn } from '../source/edits';
import { freeName } from '../source/free-name';
import { isWithin, listAt, type Path, shifted } from '../source/paths';
import { slotOf } from './drawing';
import { endsRun, type Exit, exitsOf } from './exits';
import { append, attach, detach, link, outlineIn } from './graph-edits';
import { lastSlot, type Outline, type Slot, slotAfter, type Step } from './outline';
import { pinIds, renumber, withId } from './references';

/** An id that no step has, whether written or generated. */
function freeId({ byId }: Outline, stem: string): string {
  return freeName(stem, [...byId.keys()]);
}

/** A step of that kind with nothing filled in. */
export function blankStep(outline: Outline, { type, keyword }: StepKind): JsonObject {
  if (outline.shape === 'graph') return { id: freeId(outline, type), type, data: {} };
  const id = freeId(outline, keyword ?? type);
  if (keyword === undefined) return { id, tool: type };
  return {
    id,
    [keyword]: null,
    ...(keyword === 'if' && { then: [] }),
    ...(keyword === 'each' && { do: [] }),
  };
}

export function addStep(text: string, outline: Outline, slot: Slot, step: JsonObject): string {
  if ('from' in slot)
    return attach(
      append(text, [outline.key, 'nodes'], step),
      step.id as string,
      slot.from,
      slot.to,
    );
  const prepared = renumber(text, outline, (at) => shifted(at, slot.at, 1));
  return insertIn(prepared, slot.at, step);
}

/** In a sequence, the steps inside it go too. */
export function removeStep(text: string, outline: Outline, step: Step): string {
  if (outline.shape === 'graph') return setIn(detach(text, outline, step.id), step.at, undefined);
  const prepared = renumber(pinIds(text, outline), outline, (at) =>
    isWithin(at, step.at) ? undefined : shifted(at, step.at, -1),
  );
  const isLastElif =
    step.at.at(-2) === 'elif' && listAt(outline.document, step.at.slice(0, -1)).length === 1;
  return setIn(prepared, isLastElif ? step.at.slice(0, -1) : step.at, undefined);
}

/** In a graph, the branches of a step are not inside it, so it could not take them along. */
export function canMove(outline: Outline, step: Step): boolean {
  if (outline.shape === 'sequence') return true;
  return step.kind?.type !== 'trigger' && exitsOf(outline, step).length <= 1;
}

export function moveStep(text: string, outline: Outline, step: Step, slot: Slot): string {
  if ('from' in slot) {
    const stays = slot.to === step.id || slot.from.some(({ source }) => source === step.id);
    return stays ? text : attach(detach(text, outline, step.id), step.id, slot.from, slot.to);
  }
  const isBehind = slot.at.join() === shifted(step.at, step.at, 1).join();
  if (isWithin(slot.at, step.at) || isBehind) return text;
  const left = shifted(step.at, slot.at, 1);
  const moved = (at: Path): Path =>
    shifted(isWithin(at, step.at) ? slot.at : shifted(at, slot.at, 1), left, -1);
  return moveIn(renumber(pinIds(text, outline), outline, moved), step.at, slot.at);
}

/** An arrow is an edge in a graph, and a `goto` in a sequence. */
export function connect(text: string, outline: Outline, step: Step, exit: Exit, to: Step): string {
  if (outline.shape === 'graph') return link(text, exit, to.id);
  if (exit.links.some(({ target }) => target === to.id)) return text;
  const named = withId(text, to);
  const slot = slotOf(outline, step, exit);
  if (!slot) return setIn(named, [...step.at, 'goto' in step.written ? 'goto' : 'step'], to.id);
  return addStep(named, outlineIn(named), slot, { goto: to.id });
}

export function addElif(text: string, { at, elifs }: Step): string {
  return insertIn(text, [...at, 'elif', elifs.length], { if: null, then: [] });
}

/** Where a step goes that was added with no place picked: after `step`, or else last. */
export function defaultSlot(outline: Outline, step?: Step): Slot {
  const last =
    step ?? outline.steps.findLast(({ at }) => outline.shape === 'graph' || at.length === 2);
  if (outline.shape === 'sequence') {
    if (last && endsRun(last.kind)) return { at: last.at };
    return step ? slotAfter(step) : lastSlot(outline);
  }
  const [exit] = last ? exitsOf(outline, last) : [];
  if (exit) return { from: [exit], to: exit.links[0]?.target };
  return { from: (last && outline.incoming.get(last.id)) ?? [], to: last?.id };
}

/** The place on the far side of the step above (-1) or below (1), if the step can go there. */
export function slotBeyond(outline: Outline, step: Step, way: 1 | -1): Slot | undefined {
  if (outline.shape === 'sequence') {
    const index = (step.at.at(-1) as number) + (way > 0 ? 2 : -1);
    const { length } = listAt(outline.document, step.at.slice(0, -1));
    return index < 0 || index > length ? undefined : { at: step.at.with(-1, index) };
  }
  const links = (way > 0 ? outline.outgoing : outline.incoming).get(step.id) ?? [];
  const other = outline.byId.get(links[0]?.[way > 0 ? 'target' : 'source'] ?? '');
  if (!other || links.length > 1 || ![step, other].every((one) => canMove(outline, one))) return;
  if (way > 0) return defaultSlot(outline, other);
  return { from: outline.incoming.get(other.id) ?? [], to: other.id };
}
