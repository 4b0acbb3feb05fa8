// A flow as boxes and arrows.
import { isWithin } from '../source/paths';
import { type Exit, exitsOf } from './exits';
import { type Link, type Outline, type Slot, slotAfter, type Step } from './outline';

export interface Box {
  id: string;
  /** A `stop` is where one way of a graph ends. */
  role: 'step' | 'start' | 'finish' | 'stop';
  step?: Step;
}

export interface Arrow {
  id: string;
  from: string;
  to: string;
  /** Tells the arrows of one box apart by their exits. */
  handle: string;
  exit?: Exit;
  /** Absent where the arrow only shows that the flow or a loop's item ends. */
  link?: Link;
  slot?: Slot;
  /** It leads from the end of a loop's body back to the loop. */
  repeats?: boolean;
}

export interface Drawing {
  boxes: Box[];
  arrows: Arrow[];
}

/** A step's id may be any text, and ends up in selectors. */
export function boxId(stepId: string): string {
  return `step-${stepId.replace(/[^a-z0-9_]/gi, (odd) => `-${odd.charCodeAt(0)}-`)}`;
}

export function drawingOf(outline: Outline): Drawing {
  const boxes: Box[] = outline.steps.map((step) => ({ id: boxId(step.id), role: 'step', step }));
  const arrows = outline.steps.flatMap((step) =>
    exitsOf(outline, step).flatMap((exit, index) => arrowsOf(outline, step, exit, `${index}`)),
  );
  if (!outline.steps.some(({ kind }) => kind?.type === 'trigger')) {
    boxes.unshift({ id: 'start', role: 'start' });
    arrows.unshift(...startArrows(outline));
  }
  for (const id of new Set(arrows.map(({ to }) => to)))
    if (!id.startsWith('step-')) boxes.push({ id, role: id === 'finish' ? id : 'stop' });
  return { boxes, arrows };
}

function startArrows({ entries, shape, key }: Outline): Arrow[] {
  return (entries.length > 0 ? entries : [undefined]).map((to, index) => ({
    id: `start-${index}`,
    from: 'start',
    to: to === undefined ? 'finish' : boxId(to),
    handle: '0',
    slot: shape === 'graph' ? { from: [], to } : { at: [key, 0] },
  }));
}

function arrowsOf(outline: Outline, step: Step, exit: Exit, handle: string): Arrow[] {
  const from = boxId(step.id);
  const links: (Link | undefined)[] = exit.links.length > 0 ? exit.links : [undefined];
  return links.map((link, index) => {
    const id = `${from}--${handle}-${index}`;
    const loop = link ? undefined : loopAround(outline, step, exit);
    const ahead = link?.target ?? loop?.id;
    const end = outline.shape === 'graph' || step.kind?.type === 'goto' ? `stop-${id}` : 'finish';
    const to = ahead === undefined ? end : boxId(ahead);
    const slot = slotOf(outline, step, exit, link?.target);
    return { id, from, to, handle, exit, link, slot, repeats: loop !== undefined };
  });
}

export function slotOf(outline: Outline, step: Step, exit: Exit, to?: string): Slot | undefined {
  if (outline.shape === 'graph') return { from: [exit], to };
  if (exit.list) return { at: [...exit.list, 0] };
  return step.kind?.type === 'goto' ? undefined : slotAfter(step);
}

function loopAround({ steps, shape }: Outline, step: Step, exit: Exit): Step | undefined {
  if (shape === 'graph' || exit.port === 'body' || step.kind?.type === 'goto') return undefined;
  return steps.findLast(({ at }) => isWithin(step.at, [...at, 'do']));
}
