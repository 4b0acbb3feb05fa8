import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import {
  type ImportedTool,
  type Json,
  type JsonObject,
  type McpServer,
  nestsDeeperThan,
  storableText,
} from '@playbus/contracts';
import { AddressPolicy, CallFailed, guardedAgent, maskJson } from '@playbus/outbound';
import { Settings } from '@playbus/service';
import { type Credentials, McpCredentials } from './mcp-credentials';
import { readToolResult } from './mcp-results';
import { mcpFetch, Unauthorized, type WireTerms } from './mcp-wire';

type Sdk = typeof import('./mcp-sdk');
type Work = (client: Client, sdk: Sdk) => Promise<Json>;

interface Visit {
  workspaceId: string;
  server: McpServer;
  timeoutMs?: number;
  call?: WireTerms['call'];
}

const TIMEOUT_MS = 30_000;
const FAREWELL_MS = 2000;
const MAX_TOOLS = 500;
const MAX_MESSAGE = 1000;

/** Talks to outside MCP servers. Each use is a session of its own, so no replica holds one. */
@Injectable()
export class McpServers implements OnApplicationShutdown {
  private readonly agents: WireTerms['agents'];

  constructor(
    private readonly credentials: McpCredentials,
    private readonly settings: Settings,
  ) {
    const policy = new AddressPolicy(settings.allowHosts);
    this.agents = { requests: guardedAgent(policy), streams: guardedAgent(policy) };
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(Object.values(this.agents).map((agent) => agent.destroy()));
  }

  async listTools(workspaceId: string, server: McpServer): Promise<ImportedTool[]> {
    const listed = await this.visit({ workspaceId, server }, async (client, sdk) => {
      const tools: JsonObject[] = [];
      let cursor: string | undefined;
      do {
        const request = { method: 'tools/list', params: { cursor } } as const;
        const page = await client.request(request, sdk.ListToolsResultSchema);
        for (const { name, description = '', inputSchema, annotations } of page.tools) {
          const readOnlyHint = annotations?.readOnlyHint === true;
          tools.push({ name, description, inputSchema: inputSchema as JsonObject, readOnlyHint });
        }
        if (tools.length > MAX_TOOLS)
          throw new CallFailed('too_many_tools', `A server may have ${MAX_TOOLS} tools.`);
        cursor = page.nextCursor;
      } while (cursor);
      return tools;
    });
    return listed as unknown as ImportedTool[];
  }

  callTool(visit: Required<Visit>, name: string): Promise<Json> {
    return this.visit(visit, async (client, sdk) => {
      const request = { method: 'tools/call', params: { name } } as const;
      return readToolResult(name, await client.request(request, sdk.CallToolResultSchema));
    });
  }

  /** Whatever goes wrong outside is thrown as `CallFailed`. Nothing that leaves holds a credential. */
  private async visit(visit: Visit, work: Work): Promise<Json> {
    const credentials = await this.credentials.for(visit.workspaceId, visit.server);
    const { discretion, forget } = credentials;
    const { nesting } = this.settings.limits;
    try {
      const result = await this.session(visit, credentials, work);
      if (!nestsDeeperThan(result, nesting)) return maskJson(result, discretion);
      throw new Error(`Its answer nests more than ${nesting} levels deep (PLAYBUS_MAX_NESTING).`);
    } catch (error) {
      if (error instanceof Unauthorized && forget) {
        forget();
        return this.visit(visit, work);
      }
      const { code, message, retry } =
        error instanceof CallFailed
          ? error
          : new CallFailed(
              'mcp_error',
              `${new URL(visit.server.url).host}: ${(error as Error).message}`,
            );
      throw new CallFailed(
        code,
        storableText(discretion.mask(message).slice(0, MAX_MESSAGE)),
        retry,
      );
    }
  }

  private async session(visit: Visit, credentials: Credentials, work: Work): Promise<Json> {
    const sdk = await import('./mcp-sdk');
    const url = new URL(visit.server.url);
    const listens = visit.server.protocol === 'sse';
    const timeoutMs = Math.min(visit.timeoutMs ?? TIMEOUT_MS, TIMEOUT_MS);
    const ending = new AbortController();
    let failed!: WireTerms['failed'];
    const failure = new Promise<never>((_resolve, reject) => (failed = reject));
    const timer = setTimeout(() => {
      failed(
        new CallFailed('timeout', `${url.host} did not answer within ${timeoutMs / 1000} s.`, {}),
      );
    }, timeoutMs);
    const { agents } = this;
    const maxBytes = this.settings.limits.responseBytes;
    const { signal } = ending;
    const fetch = mcpFetch({
      ...credentials,
      agents,
      maxBytes,
      listens,
      call: visit.call,
      signal,
      failed,
    });
    const transport = listens
      ? new sdk.SSEClientTransport(url, { fetch })
      : new sdk.StreamableHTTPClientTransport(url, { fetch });
    const client = new sdk.Client({ name: 'Playbus', version: '1' });
    try {
      return await Promise.race([failure, client.connect(transport).then(() => work(client, sdk))]);
    } finally {
      clearTimeout(timer);
      const farewell = 'terminateSession' in transport ? transport.terminateSession() : undefined;
      const patience = setTimeout(() => ending.abort(), FAREWELL_MS);
      // The answer does not wait for the server to take note of the session's end.
      void Promise.allSettled([farewell]).then(() => {
        clearTimeout(patience);
        ending.abort();
        return client.close();
      });
    }
  }
}
