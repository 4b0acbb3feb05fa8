import {
  DEFINITION_KINDS,
  DEFINITION_STATUSES,
  type DefinitionKind,
  type JsonObject,
} from '@playbus/contracts';
import { type CatalogEntry, stepCatalog } from '@playbus/steps';
import { z } from 'zod';
import { TELLING_KEYS } from '../files/read-file';
import { DOCUMENT_SCHEMAS, graph, steps } from './documents';
import { definition, flowDefinitions, when } from './step-schemas';
import { trigger } from './triggers';

/** All that a definition can say. */
export interface Language {
  triggerTypes: Record<string, { schema: JsonObject }>;
  nodeTypes: Record<string, Omit<CatalogEntry, 'input'> & { schema: JsonObject }>;
  status: readonly string[];
}

function convert(schema: z.ZodType, options: Parameters<typeof z.toJSONSchema>[1]): JsonObject {
  const converted = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', ...options });
  delete converted.$schema;
  return { ...converted } as JsonObject;
}

/** For OpenAPI. The insides of a flow are left to `describeLanguage`. */
export function bodySchema(kind: DefinitionKind): object {
  return convert(DOCUMENT_SCHEMAS[kind], { target: 'openapi-3.0' });
}

export function describeLanguage(): Language {
  return {
    triggerTypes: Object.fromEntries(
      trigger.options.map((option) => [option.shape.type.value, { schema: convert(option, {}) }]),
    ),
    nodeTypes: Object.fromEntries(
      stepCatalog().map(({ input, ...entry }) => [entry.type, { ...entry, schema: input }]),
    ),
    status: DEFINITION_STATUSES,
  };
}

/** For editors: one document of a file, or a list of them. */
export function fileSchema(): JsonObject {
  const flows = new Map<unknown, string>([
    [graph, 'graph'],
    [steps, 'steps'],
  ]);
  const ignored = { $schema: z.string().optional(), workspaceId: z.string().optional() };
  const kinds = DEFINITION_KINDS.map((kind) => {
    const schema = (DOCUMENT_SCHEMAS[kind] as z.ZodObject).extend({
      ...ignored,
      kind: z.literal(kind).optional(),
    });
    const converted = convert(schema, {
      override: ({ zodSchema, jsonSchema }) => {
        const flow = flows.get(zodSchema);
        if (flow) Object.assign(jsonSchema, { allOf: [definition(flow)] });
      },
    });
    return [kind, converted] as const;
  });
  const implied = TELLING_KEYS.reduceRight<JsonObject>(
    (otherwise, [key, kind]) => ({
      if: { required: [key] },
      then: definition(kind),
      else: otherwise,
    }),
    {
      properties: Object.fromEntries(
        ['name', ...TELLING_KEYS.map(([key]) => key)].map((key) => [key, {}]),
      ),
    },
  );
  const document = {
    type: 'object',
    properties: { kind: { enum: [...DEFINITION_KINDS] } },
    if: { required: ['kind'] },
    then: { allOf: DEFINITION_KINDS.map((kind) => when('kind', kind, definition(kind))) },
    else: implied,
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Playbus definitions',
    if: { type: 'array' },
    then: { items: definition('document') },
    else: definition('document'),
    definitions: { document, ...Object.fromEntries(kinds), ...flowDefinitions(stepCatalog()) },
  };
}
