// A definition's flow as the views show it, whichever shape it is written in.
import { DEFAULT_LIMITS, isJsonObject, type JsonObject } from '@playbus/contracts';
import { type DraftEdge, draftFlow, type DraftStep } from '@playbus/flow';
import type { StepKind } from '@playbus/steps';
import { listAt, type Path, valueAt } from '../source/paths';

export type Shape = 'graph' | 'sequence';

export interface Step {
  id: string;
  at: Path;
  /** Absent if the kind is unknown. */
  kind?: StepKind;
  /** Its fields, by their main names. */
  source: JsonObject;
  /** The item or the node, as it stands in the text. */
  written: JsonObject;
  /** What its id was made from, if it has none of its own. */
  stem?: string;
  /** An If's further conditions. The compiler makes a step of each, and the views one branch. */
  elifs: Step[];
}

export interface Link {
  source: string;
  target: string;
  /** `next`, `error`, `body`, `done`, or a handle of the step's kind. */
  port: string;
  at: Path;
}

export interface Outline {
  shape: Shape;
  /** The key that holds the flow. */
  key: string;
  document: JsonObject;
  /** In the order of the text, without the `elifs`. */
  steps: Step[];
  /** With the `elifs`. */
  byId: Map<string, Step>;
  outgoing: Map<string, Link[]>;
  incoming: Map<string, Link[]>;
  entries: string[];
}

/** One way out of a step. */
export interface Port {
  source: string;
  port: string;
}

/** Where a step can go: at a place in a list or, in a graph, between some ports and a step. */
export type Slot = { at: Path } | { from: Port[]; to?: string };

export function outlineOf(document: JsonObject): Outline {
  const key = ['flowDefinition', 'flow'].find((name) => document[name]) ?? 'steps';
  const shape = key === 'steps' ? 'sequence' : 'graph';
  const draft = draftFlow(shape, document[key] ?? [], DEFAULT_LIMITS);
  const byId = new Map<string, Step>();
  const byPlace = new Map<string, Step>();
  const steps: Step[] = [];
  for (const drafted of draft?.steps ?? []) {
    const step = stepOf(drafted, key, document);
    const owner = step.at.at(-2) === 'elif' && byPlace.get(step.at.slice(0, -2).join());
    (owner ? owner.elifs : steps).push(step);
    byId.set(step.id, step);
    byPlace.set(step.at.join(), step);
  }
  const links = (draft?.edges ?? []).map((edge) => ({
    source: edge.source.id,
    target: edge.target.id,
    port: portOf(edge),
    at: [key, ...(edge.at as Path)],
  }));
  return {
    shape,
    key,
    document,
    steps,
    byId,
    outgoing: grouped(links, 'source'),
    incoming: grouped(links, 'target'),
    entries: draft?.entries.map(({ id }) => id) ?? [],
  };
}

function stepOf(
  { id, at: inFlow, kind, source, stem }: DraftStep,
  key: string,
  document: JsonObject,
): Step {
  const at = [key, ...(inFlow as Path)];
  const written = valueAt(document, at);
  return { id, at, kind, source, stem, written: isJsonObject(written) ? written : {}, elifs: [] };
}

function portOf({ source, when, handle }: DraftEdge): string {
  if (when === 'plain') return 'next';
  if (when !== 'done') return when;
  return handle ?? (source.kind?.type === 'loop' ? 'done' : 'next');
}

function grouped(links: Link[], end: 'source' | 'target'): Map<string, Link[]> {
  const groups = new Map<string, Link[]>();
  for (const link of links) groups.set(link[end], [...(groups.get(link[end]) ?? []), link]);
  return groups;
}

export function linksFrom({ outgoing }: Outline, { source, port }: Port): Link[] {
  return outgoing.get(source)?.filter((link) => link.port === port) ?? [];
}

export function slotAfter({ at }: Step): Slot {
  return { at: at.with(-1, (at.at(-1) as number) + 1) };
}

export function lastSlot({ document, key }: Outline): Slot {
  return { at: [key, listAt(document, [key]).length] };
}

/** The steps that lead to this one, nearest first. */
export function stepsBefore({ incoming, byId }: Outline, id: string): Step[] {
  const found = new Set([id]);
  for (const one of found) for (const { source } of incoming.get(one) ?? []) found.add(source);
  return [...found].slice(1).map((one) => byId.get(one) as Step);
}
