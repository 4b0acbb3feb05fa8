// What a capability's document comes to.
import type {
  HttpSpec,
  ImportedTool,
  Json,
  JsonObject,
  McpServer,
  VerbSpec,
} from '@playbus/contracts';
import { parseValueTemplate, references } from '@playbus/expressions';
import type { CapabilityFields } from '../schema/capabilities';

export type HttpVerb = NonNullable<CapabilityFields['verbs']>[number];
type OfferedVerb = Omit<VerbSpec, 'enabled' | 'capability'>;

const SECRET = /^\s*(?:\{\{\s*secrets\.(\w[\w-]{0,63})\s*\}\}|vault:\/\/(\w[\w-]{0,63}))\s*$/;

/** The name of the secret that is the whole of this text. */
export function secretIn(text = ''): string | undefined {
  const [, placed, linked] = SECRET.exec(text) ?? [];
  return placed ?? linked;
}

export function serverOf(fields: CapabilityFields): McpServer | undefined {
  const { url, protocol = 'streamable_http', auth_type: type, auth_config: config = {} } = fields;
  if (url === undefined) return undefined;
  if (type === 'bearer')
    return { url, protocol, auth: { type, secret: secretIn(config.token) ?? '' } };
  if (type !== 'oauth2') return { url, protocol };
  const { client_id: clientId = '', token_url: tokenUrl = '', scopes = [] } = config;
  const secret = secretIn(config.client_secret) ?? '';
  const scope = [scopes].flat().join(' ') || undefined;
  return { url, protocol, auth: { type, secret, clientId, tokenUrl, scope } };
}

export function urlOf({ baseUrl = '' }: CapabilityFields, { pathTemplate }: HttpVerb): string {
  if (/^https?:\/\//i.test(pathTemplate)) return pathTemplate;
  return `${baseUrl.replace(/\/+$/, '')}/${pathTemplate.replace(/^\//, '')}`;
}

function schemaOf({ parameters = {} }: HttpVerb): JsonObject {
  const declared = Object.entries(parameters).map(([name, given]) => {
    const long: Exclude<typeof given, string> =
      typeof given === 'string'
        ? { type: given.replace('?', '') as 'string', required: !given.endsWith('?') }
        : given;
    const { required = long.default === undefined, items, ...rest } = long;
    const schema = long.type === 'array' ? { ...rest, items: items ? { type: items } : {} } : rest;
    return { name, required, schema: schema as JsonObject };
  });
  return {
    type: 'object',
    properties: Object.fromEntries(declared.map(({ name, schema }) => [name, schema])),
    required: declared.flatMap(({ name, required }) => (required ? name : [])),
    additionalProperties: false,
  };
}

/** A parameter that no template names goes in the body, if the method has one and none is written, or else the query. */
function requestOf(fields: CapabilityFields, verb: HttpVerb): HttpSpec {
  const { method = 'GET', query = {}, responseShape } = verb;
  const body = (verb.body ?? undefined) as Json | undefined;
  const url = urlOf(fields, verb);
  const headers = { ...fields.headers, ...verb.headers };
  const { tree } = parseValueTemplate([url, query, headers, body ?? null]);
  const placed = new Set(references(tree).map(({ path }) => path[0]));
  const loose = Object.keys(verb.parameters ?? {}).filter((name) => !placed.has(name));
  const rest = Object.fromEntries(loose.map((name) => [name, `{{ ${name} }}`]));
  return body === undefined && method.startsWith('P') && loose.length > 0
    ? { method, url, query, headers, body: rest, responseShape }
    : { method, url, query: { ...query, ...rest }, headers, body, responseShape };
}

/** `tools` are what its MCP server last listed. */
export function verbsOf(fields: CapabilityFields, tools: ImportedTool[] = []): OfferedVerb[] {
  const server = serverOf(fields);
  if (server) return tools.map((tool) => imported(fields, server, tool));
  return (fields.verbs ?? fields.skills ?? []).map((verb) => {
    const { name, description = '', method = 'GET', kind } = verb;
    const reads = kind ? kind === 'read' : method === 'GET' || method === 'HEAD';
    return {
      name,
      action: name,
      description,
      source: 'http',
      risk: reads ? 'read' : 'send',
      parameters: schemaOf(verb),
      http: requestOf(fields, verb),
    };
  });
}

function imported(fields: CapabilityFields, server: McpServer, tool: ImportedTool): OfferedVerb {
  const name = `${fields.prefix ?? ''}${tool.name}`.replace(/[^\w-]/g, '_').slice(0, 64);
  const lists = (names: string[] = []): boolean =>
    names.includes(name) || names.includes(tool.name);
  const reads = !lists(fields.writes) && (lists(fields.reads) || tool.readOnlyHint);
  return {
    name,
    action: name,
    description: tool.description,
    source: 'mcp',
    risk: reads ? 'read' : 'send',
    parameters: tool.inputSchema,
    mcp: { server, tool: tool.name },
  };
}
