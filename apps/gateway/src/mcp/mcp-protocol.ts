// The build makes this a file of its own, which is loaded at the first MCP request.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';

declare const PLAYBUS_VERSION: string;

export interface Toolbox {
  instructions: string;
  list(): Promise<Tool[]>;
  /** Nothing, if there is no such tool. */
  call(
    name: string,
    args: Record<string, unknown>,
  ): Promise<{ text: string; isError: boolean } | undefined>;
}

/** A server would otherwise set up an Ajv of its own, for each request. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Answers one POST. There is no session, so any replica can take the next. */
export async function answerMcp(
  request: Request,
  parsedBody: unknown,
  tools: Toolbox,
): Promise<Response> {
  const server = new Server(
    { name: 'playbus', version: PLAYBUS_VERSION },
    { capabilities: { tools: {} }, instructions: tools.instructions, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await tools.list() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const result = await tools.call(params.name, params.arguments ?? {});
    if (!result) throw new McpError(ErrorCode.InvalidParams, `There is no tool "${params.name}".`);
    // Text alone: `structuredContent` would pass through parsers that round big integers.
    return { content: [{ type: 'text', text: result.text }], isError: result.isError };
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody }).finally(() => server.close());
}
