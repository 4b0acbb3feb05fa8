// Edits to `nodes` and `edges`. A step's edges are all that say where it is.
import type { JsonObject } from '@playbus/contracts';
import { insertIn, setIn } from '../source/edits';
import { listAt, type Path } from '../source/paths';
import { readSource } from '../source/syntax';
import { exitsOf } from './exits';
import { type Link, linksFrom, type Outline, outlineOf, type Port, type Step } from './outline';

export function outlineIn(text: string): Outline {
  return outlineOf(readSource(text).value as JsonObject);
}

export function append(text: string, list: Path, item: JsonObject): string {
  return insertIn(text, [...list, listAt(readSource(text).value, list).length], item);
}

export function link(text: string, { source, port }: Port, target: string): string {
  const outline = outlineIn(text);
  if (linksFrom(outline, { source, port }).some((one) => one.target === target)) return text;
  const edge = { source, target, ...(port !== 'next' && { sourceHandle: port }) };
  return append(text, [outline.key, 'edges'], edge);
}

export function unlink(text: string, links: Link[]): string {
  const places = new Map(links.map(({ at }) => [at.at(-1) as number, at]));
  return [...places]
    .sort(([left], [right]) => right - left)
    .reduce((edited, [, at]) => setIn(edited, at, undefined), text);
}

/** Leads the ports into the step, and the step on to `to`. */
export function attach(text: string, id: string, from: Port[], to?: string): string {
  const outline = outlineIn(text);
  const entered = from.reduce((edited, port) => {
    const old = linksFrom(outline, port).find(({ target }) => target === to);
    return old ? setIn(edited, [...old.at, 'target'], id) : link(edited, port, id);
  }, text);
  if (to === undefined) return entered;
  return exitsOf(outline, outline.byId.get(id) as Step)
    .filter(({ port }) => port !== 'body')
    .reduce((edited, exit) => link(edited, exit, to), entered);
}

/** Takes the step's edges away. If it led to one step, whatever led to it now leads there. */
export function detach(text: string, outline: Outline, id: string): string {
  const leaving = outline.outgoing.get(id) ?? [];
  const entering = outline.incoming.get(id) ?? [];
  const targets = new Set(
    leaving.filter(({ port }) => port !== 'error').map(({ target }) => target),
  );
  const [next] = targets.size === 1 && !targets.has(id) ? targets : [];
  const bridged = entering.filter(
    (one) =>
      next && one.source !== next && !linksFrom(outline, one).some(({ target }) => target === next),
  );
  const healed = bridged.reduce((edited, { at }) => setIn(edited, [...at, 'target'], next), text);
  return unlink(healed, [...leaving, ...entering.filter((one) => !bridged.includes(one))]);
}
