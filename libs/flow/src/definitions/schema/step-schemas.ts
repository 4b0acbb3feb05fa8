// JSON Schema for the insides of a flow. It is there to complete keys; the compilers do the checking.
import type { JsonObject } from '@playbus/contracts';
import type { CatalogEntry } from '@playbus/steps';

export function definition(name: string): JsonObject {
  return { $ref: `#/definitions/${name}` };
}

export function when(key: string, value: string, then: JsonObject): JsonObject {
  return { if: { required: [key], properties: { [key]: { const: value } } }, then };
}

const TEXT = { type: 'string' };

/** `graph`, `steps`, and the fields of each kind of step. */
export function flowDefinitions(catalog: CatalogEntry[]): JsonObject {
  const fieldsOf = ({ type }: CatalogEntry): JsonObject => definition(`step.${type}`);
  const names = (kinds: CatalogEntry[]): string[] => kinds.map(({ type }) => type);
  const inGraph = catalog.filter(({ shapes }) => shapes.includes('graph'));
  const inSequence = catalog.filter(({ shapes }) => shapes.includes('sequence'));
  const outputs = inGraph.filter(({ isOutput }) => isOutput);
  const outputData = {
    properties: { outputType: { enum: names(outputs) } },
    allOf: outputs.map((kind) =>
      when('outputType', kind.type, { properties: { config: fieldsOf(kind) } }),
    ),
  };
  const node = {
    type: 'object',
    required: ['id', 'type'],
    properties: { id: TEXT, type: { enum: ['output', ...names(inGraph)] }, data: {}, position: {} },
    allOf: [
      when('type', 'output', { properties: { data: outputData } }),
      ...inGraph.map((kind) => when('type', kind.type, { properties: { data: fieldsOf(kind) } })),
    ],
  };
  const edge = {
    type: 'object',
    required: ['source', 'target'],
    properties: { id: TEXT, source: TEXT, target: TEXT, sourceHandle: {}, label: {} },
  };
  const keywords = inSequence.flatMap(({ keyword, summary }) =>
    keyword ? [[keyword, { description: summary }] as const] : [],
  );
  const nested = ['then', 'else', 'elif', 'do'].map((key) => [key, definition('steps')] as const);
  const step = {
    type: 'object',
    properties: {
      id: TEXT,
      // Any verb of the workspace can stand here. The list is for completion.
      tool: { anyOf: [{ enum: names(inSequence) }, TEXT] },
      ...Object.fromEntries([...keywords, ...nested]),
    },
    allOf: inSequence.map((kind) => when('tool', kind.type, fieldsOf(kind))),
  };
  return {
    graph: {
      type: 'object',
      properties: {
        nodes: { type: 'array', items: node },
        edges: { type: 'array', items: edge },
        precondition: TEXT,
      },
    },
    steps: { type: 'array', items: step },
    ...Object.fromEntries(
      catalog.map(({ type, summary, input }) => [
        `step.${type}`,
        { description: summary, ...input },
      ]),
    ),
  };
}
