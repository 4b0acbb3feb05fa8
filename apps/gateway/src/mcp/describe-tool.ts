import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { isJsonObject, type Json, type JsonObject } from '@playbus/contracts';
import { API_PREFIX } from '../edge/prefix';
import type { RouteTool } from './tools';

interface Operation {
  summary: string;
  description: string;
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema: Json;
  }[];
  requestBody?: { content: Record<string, { schema: Json }> };
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: JsonObject };
}

/** What the routes accept and ignore. */
const UNUSED = ['userId', 'sourceMessageId'];

const OWN_FIELDS = {
  idempotencyKey: {
    type: 'string',
    description: 'A repeat with the same key is answered as the first was, and does nothing more.',
  },
  detail: { type: 'string', enum: ['lean', 'full'], description: '`lean` by default.' },
};

/** A tool's name and input schema, from what OpenAPI says of its route, if there is such a route. */
export function describeTool(name: string, tool: RouteTool, api: OpenApi): Tool | undefined {
  const { method, path, id = ['id'], lean, advice, fields: added, defaults = {} } = tool;
  const named = (field: string): string => tool.renames?.[field] ?? field;
  const operation = api.paths[`/${API_PREFIX}${path}`]?.[method.toLowerCase()];
  if (!operation) return undefined;
  const { summary, description, parameters = [], requestBody } = operation;
  const body = inline(requestBody?.content['application/json']?.schema ?? {}, api) as {
    properties?: JsonObject;
    required?: string[];
  };
  const query = parameters.filter((parameter) => parameter.in === 'query');
  const ids = path.includes('{id}') ? id : [];
  const either = ids.length > 1 ? { description: `Give one of ${ids.join(', ')}.` } : {};
  const properties: Record<string, object> = {
    ...Object.fromEntries(ids.map((field) => [field, { type: 'string', ...either }])),
    ...Object.fromEntries(
      query.map(({ name: field, description, schema }) => [
        field,
        { ...(inline(schema, api) as JsonObject), description },
      ]),
    ),
    ...Object.fromEntries(
      Object.entries(body.properties ?? {}).map(([field, schema]) => [
        named(field),
        schema as object,
      ]),
    ),
    ...added,
    ...(lean && { detail: OWN_FIELDS.detail }),
    ...(!isRead(tool) && { idempotencyKey: OWN_FIELDS.idempotencyKey }),
  };
  for (const field of UNUSED) delete properties[field];
  const required = [
    ...(ids.length === 1 ? ids : []),
    ...query.flatMap((parameter) => (parameter.required ? parameter.name : [])),
    ...(body.required ?? []).map(named),
  ].filter((field) => !(field in defaults));
  return {
    name,
    description: [`${tool.summary ?? summary}.`, advice, description].filter(Boolean).join(' '),
    inputSchema: { type: 'object', properties, required },
    annotations: { readOnlyHint: isRead(tool) },
  };
}

function isRead({ method, reads }: RouteTool): boolean {
  return reads ?? method === 'GET';
}

/** Plain JSON Schema: a tool's schema stands alone, and OpenAPI 3.0 spells two things its own way. */
function inline(schema: Json, api: OpenApi): Json {
  if (Array.isArray(schema)) return schema.map((item) => inline(item, api));
  if (!isJsonObject(schema)) return schema;
  if (typeof schema.$ref === 'string')
    return inline(api.components.schemas[schema.$ref.replace(/.*\//, '')] ?? {}, api);
  const plain = Object.entries(schema).map(([key, value]) => [key, inline(value, api)] as const);
  const { nullable, ...rest } = Object.fromEntries(plain);
  if (rest.exclusiveMinimum === true) rest.exclusiveMinimum = rest.minimum ?? 0;
  return nullable === true ? { anyOf: [rest, { type: 'null' }] } : rest;
}
