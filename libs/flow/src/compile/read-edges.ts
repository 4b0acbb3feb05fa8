import {
  didYouMean,
  isJsonObject,
  type Json,
  type JsonObject,
  type PathSegments,
} from '@playbus/contracts';
import { unknownKey } from './check-value';
import type { Findings } from './context';
import { type DraftEdge, type DraftStep, groupBy, writtenIn } from './draft';

/** From `label` on, they are what a canvas keeps about an edge. */
const EDGE_KEYS = [
  ...['id', 'source', 'target', 'sourceHandle', 'label', 'targetHandle', 'animated', 'type'],
  ...['style', 'selected', 'markerStart', 'markerEnd', 'data'],
];

interface Arrow {
  source: DraftStep;
  target: DraftStep;
  handle?: string;
  at: PathSegments;
}

export function readEdges(edges: Json[], steps: DraftStep[], findings: Findings): DraftEdge[] {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const arrows = edges.flatMap((edge, index) => readArrow(edge, ['edges', index], byId, findings));
  return [...groupBy(arrows, ({ source }) => source).values()].flatMap((siblings) => {
    const used = new Set(siblings.map(({ handle }) => handle));
    return siblings.flatMap((arrow) => meaning(arrow, used, findings));
  });
}

function readArrow(
  edge: Json,
  at: PathSegments,
  byId: Map<string, DraftStep>,
  findings: Findings,
): Arrow[] {
  if (!isJsonObject(edge)) {
    findings.error('edge_bad_source', at, 'An edge must be an object with "source" and "target".');
    return [];
  }
  for (const key of writtenIn(edge, at, EDGE_KEYS))
    unknownKey(key.name, key.at, EDGE_KEYS.slice(0, 5), findings);
  const source = readEnd(edge, 'source', at, byId, findings);
  const target = readEnd(edge, 'target', at, byId, findings);
  const handle = edge.sourceHandle ?? '';
  if (typeof handle === 'object') {
    findings.error('invalid_field', [...at, 'sourceHandle'], '"sourceHandle" must be text.');
    return [];
  }
  if (target?.kind?.type === 'trigger') {
    findings.error('edge_bad_target', [...at, 'target'], 'No edge can lead into a trigger.');
    return [];
  }
  return source && target ? [{ source, target, handle: `${handle}` || undefined, at }] : [];
}

function readEnd(
  edge: JsonObject,
  end: 'source' | 'target',
  at: PathSegments,
  byId: Map<string, DraftStep>,
  findings: Findings,
): DraftStep | undefined {
  const id = typeof edge[end] === 'object' ? '' : String(edge[end] ?? '');
  const step = byId.get(id);
  if (step) return step;
  const message = id
    ? `The edge's ${end} "${id}" is no node of this flow.`
    : `The edge needs a "${end}".`;
  const hint = findings.full ? undefined : didYouMean(id, [...byId.keys()]);
  findings.error(`edge_bad_${end}`, [...at, end], message, hint);
  return undefined;
}

/** `used` has the handles of all the edges out of the same step. */
function meaning(arrow: Arrow, used: Set<string | undefined>, findings: Findings): DraftEdge[] {
  const { source, target, handle, at } = arrow;
  const edge = (when: DraftEdge['when'], taken?: string): DraftEdge => ({
    source,
    target,
    when,
    handle: taken,
    at,
  });
  const { kind } = source;
  const isLoop = kind?.type === 'loop';
  const handles = kind?.handles?.(source.source) ?? (isLoop ? ['body', 'done'] : []);
  if (handle === undefined) {
    if (isLoop) return [edge(used.has('body') ? 'done' : used.has('done') ? 'body' : 'plain')];
    if (handles.length === 0) return [edge('done')];
    // Out of a condition it means `yes`; out of a switch, that some case matched.
    return handles.slice(0, -1).map((taken) => edge('done', taken));
  }
  if (handles.includes(handle))
    return [isLoop ? edge(handle as 'body' | 'done') : edge('done', handle)];
  if (handle === 'error') return [edge('error')];
  if (kind) {
    const all = [...handles, 'error'];
    const code = handles.length > 0 ? `${kind.type}_bad_handle` : 'edge_bad_handle';
    const hint = didYouMean(handle, all) ?? `Its handles are ${all.join(', ')}.`;
    findings.error(
      code,
      [...at, 'sourceHandle'],
      `The step "${source.id}" has no handle "${handle}".`,
      hint,
    );
  }
  return [edge(isLoop ? 'body' : 'done', handles.length > 0 ? handle : undefined)];
}
