import { z } from 'zod';
import { verbName } from './agents';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'] as const;

const address = z.string().max(2000);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const headers = z.record(z.string(), scalar);
const paths = z.record(z.string(), z.string());

const parameter = z.union([
  z.enum(TYPES.flatMap((type) => [type, `${type}?`])),
  z.strictObject({
    type: z.enum(TYPES),
    description: z.string().max(2000).optional(),
    required: z.boolean().optional().describe('True, unless it has a default.'),
    enum: z.array(scalar).min(1).optional(),
    default: z.unknown().optional(),
    items: z.enum(TYPES).optional().describe('The type of what a list holds.'),
  }),
]);

const httpVerb = z.strictObject({
  name: verbName,
  description: z.string().max(5000).optional(),
  kind: z
    .enum(['read', 'write', 'action'])
    .optional()
    .describe('Default: read for GET and HEAD, else write.'),
  method: z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']).optional(),
  pathTemplate: address.describe('A path under baseUrl, or a whole URL.'),
  parameters: z.record(z.string(), parameter).optional(),
  query: z.record(z.string(), scalar).optional(),
  headers: headers.optional(),
  body: z.unknown().optional(),
  responseShape: z
    .strictObject({
      collectionPath: z.string().optional(),
      item: paths.optional(),
      scalar: paths.optional(),
      headers: paths.optional(),
    })
    .optional(),
});

const httpVerbs = z.array(httpVerb).max(200);

export const capabilityFields = {
  key: z.string().max(200).describe("Synap's name for it."),
  baseUrl: address,
  headers: headers.describe('Sent with each of its verbs.'),
  verbs: httpVerbs,
  skills: httpVerbs.describe("Synap's name for verbs."),
  url: address.describe('An MCP server, whose tools become its verbs.'),
  protocol: z.enum(['streamable_http', 'sse']),
  auth_type: z.enum(['none', 'bearer', 'oauth2']),
  auth_config: z.strictObject({
    token: z.string().optional().describe('{{ secrets.name }}'),
    client_id: z.string().min(1).optional(),
    client_secret: z.string().optional().describe('{{ secrets.name }}'),
    token_url: address.optional(),
    scopes: z.union([z.string(), z.array(z.string())]).optional(),
  }),
  prefix: verbName.max(32).describe("Goes before each tool's name."),
  reads: z.array(z.string()).describe('Tools that only read, whatever the server says.'),
  writes: z.array(z.string()).describe('Tools that write, whatever the server says.'),
  enabled: z.boolean().describe("Finqu's. No file enables a verb, but false keeps them all off."),
};

export type CapabilityFields = Partial<z.infer<z.ZodObject<typeof capabilityFields>>>;
