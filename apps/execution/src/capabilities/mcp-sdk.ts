// The build makes this a file of its own, which is loaded at the first call to an MCP server.
export { Client } from '@modelcontextprotocol/sdk/client/index.js';
export { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
export { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
export { CallToolResultSchema, ListToolsResultSchema } from '@modelcontextprotocol/sdk/types.js';
