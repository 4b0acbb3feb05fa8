import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import {
  invalidField,
  type JsonObject,
  ownValue,
  parseJson,
  stringifyJson,
} from '@playbus/contracts';
import { Refused } from '../edge/errors';
import { describeTool, type OpenApi } from './describe-tool';
import type { Toolbox } from './mcp-protocol';
import { type CallerApi, segment } from './own-api';
import { type Arguments, INSTRUCTIONS, type RouteTool, TOOLS } from './tools';

type Result = { text: string; isError: boolean };

/** Offers routes as tools. A call is a request to the route, and its result is the route's answer. */
export class RouteTools {
  private described?: Tool[];

  for(api: CallerApi): Toolbox {
    return {
      instructions: INSTRUCTIONS,
      list: async () => (this.described ??= describeAll(await api.get('/openapi.json'))),
      async call(name, args): Promise<Result | undefined> {
        const tool = ownValue(TOOLS, name.replace(/^synap_/, ''));
        return tool && callRoute(api, tool, args).catch(toResult);
      },
    };
  }
}

function describeAll(api: OpenApi): Tool[] {
  return Object.entries(TOOLS).flatMap(([name, tool]) => describeTool(name, tool, api) ?? []);
}

async function callRoute(api: CallerApi, tool: RouteTool, given: Arguments): Promise<Result> {
  const { method, id: ids = ['id'], lean, defaults, adapt } = tool;
  const { idempotencyKey, ...args }: Arguments = { ...defaults, ...(adapt?.(given) ?? given) };
  const take = (field: string): unknown => {
    const value = args[field] ?? undefined;
    delete args[field];
    return value;
  };
  const path = tool.path.replace('{id}', () =>
    segment(
      ids[0],
      ids.map(take).find((value) => value !== undefined),
    ),
  );
  const isLean = lean && take('detail') !== 'full';
  const { status, text } = await api.send(method, path, {
    ...(method === 'GET' || method === 'DELETE' ? { query: args } : { body: args }),
    idempotencyKey: readKey(idempotencyKey),
  });
  if (status >= 400) return { text, isError: true };
  return { text: isLean ? thin(text, lean) : text, isError: false };
}

function readKey(key: unknown): string | undefined {
  if (key === undefined || key === null || typeof key === 'string') return key ?? undefined;
  throw new Refused(
    invalidField('idempotencyKey', 'invalid_field', 'idempotencyKey must be text.'),
  );
}

function thin(text: string, { plural, fields }: NonNullable<RouteTool['lean']>): string {
  const page = parseJson(text) as JsonObject;
  const items = (page[plural] as JsonObject[]).map((item) =>
    Object.fromEntries(Object.entries(item).filter(([field]) => fields.includes(field))),
  );
  return stringifyJson({ ...page, [plural]: items });
}

/** A fault in the arguments is for the model to read, as the route's own refusals are. */
function toResult(error: unknown): Result {
  if (!(error instanceof Refused)) throw error;
  const { message, code, problems } = error.refusal;
  return { text: stringifyJson({ error: message, code, problems }), isError: true };
}
