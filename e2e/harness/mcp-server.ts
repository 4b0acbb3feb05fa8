import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { stringifyJson } from '@playbus/contracts';

type Input = Record<string, unknown>;

interface McpTool {
  description?: string;
  /** The JSON Schema of each parameter. */
  parameters?: Record<string, object>;
  required?: string[];
  readOnly?: boolean;
  /** Its result goes out as JSON text. What it throws is the tool's error. */
  run(input: Input): unknown;
}

export interface TestMcpServer {
  /** Streamable HTTP. */
  url: string;
  sseUrl: string;
  host: string;
  /** May be changed while it runs, as may `token`. */
  tools: Record<string, McpTool>;
  /** If set, any other bearer token is answered 401, with that token in the body. */
  token?: string;
  calls: { name: string; input: Input; headers: IncomingHttpHeaders }[];
  stop(): Promise<void>;
}

function protocolServer({ tools, calls }: TestMcpServer): Server {
  const server = new Server({ name: 'test', version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(tools).map(([name, tool]) => ({
      name,
      description: tool.description,
      inputSchema: { type: 'object', properties: tool.parameters ?? {}, required: tool.required },
      annotations: { readOnlyHint: tool.readOnly },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestInfo }) => {
    const { name, arguments: input = {} } = params;
    calls.push({ name, input, headers: requestInfo?.headers ?? {} });
    try {
      return { content: [{ type: 'text', text: stringifyJson(await tools[name]?.run(input)) }] };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: (error as Error).message }] };
    }
  });
  return server;
}

/** An MCP server made with the official SDK, on loopback, that records the calls of its tools. */
export async function startMcpServer(tools: Record<string, McpTool>): Promise<TestMcpServer> {
  const streams = new Map<string, SSEServerTransport>();
  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const { pathname, searchParams } = new URL(request.url ?? '', mcp.url);
    const { authorization } = request.headers;
    if (mcp.token !== undefined && authorization !== `Bearer ${mcp.token}`)
      return response.writeHead(401).end(`Not accepted: ${authorization}`);
    if (pathname === '/messages')
      return streams.get(searchParams.get('sessionId') ?? '')?.handlePostMessage(request, response);
    if (pathname === '/sse') {
      const stream = new SSEServerTransport('/messages', response);
      streams.set(stream.sessionId, stream);
      return protocolServer(mcp).connect(stream);
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await protocolServer(mcp).connect(transport);
    return transport.handleRequest(request, response);
  };
  const http = createServer((request, response) => {
    serve(request, response).catch(() => response.destroy());
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(http.address() as AddressInfo).port}`;
  const mcp: TestMcpServer = {
    url: `http://${host}/mcp`,
    sseUrl: `http://${host}/sse`,
    host,
    tools,
    calls: [],
    async stop(): Promise<void> {
      http.close().closeAllConnections();
      await once(http, 'close');
    },
  };
  return mcp;
}
