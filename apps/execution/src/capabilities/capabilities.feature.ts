import type { Feature } from '@playbus/service';
import { CapabilitiesController } from './capabilities.controller';
import { CapabilityCalls } from './capability-calls';
import { McpCredentials } from './mcp-credentials';
import { McpServers } from './mcp-servers';
import { VerbDirectory } from './verb-directory';
import { VerbRunner } from './verb-runner';

export const capabilities: Feature = {
  controllers: [CapabilitiesController],
  providers: [CapabilityCalls, McpCredentials, McpServers, VerbDirectory, VerbRunner],
};
