// Synap's shape: `{nodes, edges, precondition}`.
import { isJsonObject, type Json, type JsonObject, type PathSegments } from '@playbus/contracts';
import { unknownKey } from './check-value';
import type { Findings } from './context';
import { type Draft, type DraftStep, writtenIn } from './draft';
import { readEdges } from './read-edges';
import { readStep, unreadable } from './read-step';
import { checkStepId, tooManySteps } from './step-ids';

const FLOW_KEYS = ['nodes', 'edges', 'precondition', 'viewport'];
/** From `position` on, they are what a canvas keeps about a node. */
const NODE_KEYS = [
  ...['id', 'type', 'data', 'label', 'position', 'positionAbsolute', 'width', 'height', 'measured'],
  ...['selected', 'dragging', 'style', 'sourcePosition', 'targetPosition'],
];
const EDGES_PER_NODE = 10;

export function readGraph(definition: Json, findings: Findings): Draft | undefined {
  findings.isGraph = true;
  if (!isJsonObject(definition)) {
    findings.error('flow_not_object', [], 'A flow must be an object with "nodes" and "edges".');
    return undefined;
  }
  for (const { name, at } of writtenIn(definition, [], FLOW_KEYS))
    unknownKey(name, at, FLOW_KEYS, findings);
  const { nodes, edges = [], precondition } = definition;
  if (!Array.isArray(nodes))
    findings.error('nodes_not_array', ['nodes'], '"nodes" must be a list.');
  if (!Array.isArray(edges))
    findings.error('edges_not_array', ['edges'], '"edges" must be a list.');
  if (!Array.isArray(nodes) || !Array.isArray(edges) || !isWithinLimits(nodes, edges, findings))
    return undefined;
  const steps = readNodes(nodes, findings);
  const links = readEdges(edges, steps, findings);
  const triggers = steps.filter(({ kind }) => kind?.type === 'trigger');
  const targets = new Set(links.map(({ target }) => target));
  const entries = triggers.length > 0 ? triggers : steps.filter((step) => !targets.has(step));
  return {
    steps,
    edges: links,
    // Where every node has an edge into it, the first one is as good a start as any.
    entries: entries.length > 0 ? entries : steps.slice(0, 1),
    numbered: [],
    precondition:
      (precondition ?? '') === ''
        ? undefined
        : { name: 'precondition', value: precondition as Json, at: ['precondition'] },
  };
}

function isWithinLimits(nodes: Json[], edges: Json[], findings: Findings): boolean {
  const { flowNodes } = findings.context.limits;
  const maxEdges = flowNodes * EDGES_PER_NODE;
  if (nodes.length > flowNodes) tooManySteps(['nodes'], findings);
  if (edges.length > maxEdges)
    findings.error('too_many_edges', ['edges'], `A flow has at most ${maxEdges} edges.`);
  return nodes.length <= flowNodes && edges.length <= maxEdges;
}

function readNodes(nodes: Json[], findings: Findings): DraftStep[] {
  const taken = new Set<string>();
  return nodes.flatMap((node, index) => {
    const at = ['nodes', index];
    if (!isJsonObject(node)) {
      findings.error(
        'node_missing_id',
        at,
        'A node must be an object with "id", "type" and "data".',
      );
      return [];
    }
    const id = checkStepId(node.id, [...at, 'id'], taken, findings);
    const content = readContent(node, at, findings);
    return id === undefined ? [] : [{ id, at, ...content }];
  });
}

function readContent(
  node: JsonObject,
  at: PathSegments,
  findings: Findings,
): ReturnType<typeof readStep> {
  for (const key of writtenIn(node, at, NODE_KEYS))
    unknownKey(key.name, key.at, NODE_KEYS.slice(0, 5), findings);
  const data = node.data ?? {};
  const dataAt = [...at, 'data'];
  if (!isJsonObject(data)) {
    findings.error('invalid_field', dataAt, '"data" must be keys with values.');
    return unreadable();
  }
  const type = { name: 'type', value: node.type ?? null, at: [...at, 'type'] };
  return readStep('graph', type, writtenIn(data, dataAt), dataAt, findings);
}
