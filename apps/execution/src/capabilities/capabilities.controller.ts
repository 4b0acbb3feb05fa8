import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  type CapabilityVerbs,
  importTools,
  readCapability,
  recordTools,
  Refusal,
  runVerb,
  type VerbAnswer,
  type VerbCall,
} from '@playbus/contracts';
import { CallFailed } from '@playbus/outbound';
import { McpServers } from './mcp-servers';
import { VerbRunner } from './verb-runner';

@Controller()
export class CapabilitiesController {
  constructor(
    private readonly runner: VerbRunner,
    private readonly mcp: McpServers,
    private readonly bus: Bus,
  ) {}

  @Answers(runVerb)
  run(action: Action<VerbCall> & { reasoning?: string }): Promise<VerbAnswer | Refusal> {
    return this.runner.run(action, action.reasoning);
  }

  @Answers(importTools)
  async import(action: Action<{ reference: string }>): Promise<CapabilityVerbs | Refusal> {
    const { workspaceId, args } = action;
    const capability = await this.bus.ask(readCapability, { workspaceId, ...args });
    if (capability instanceof Refusal || !capability.server) return capability;
    try {
      const tools = await this.mcp.listTools(workspaceId, capability.server);
      return await this.bus.ask(recordTools, {
        ...action,
        args: { reference: capability.id, tools },
      });
    } catch (error) {
      if (!(error instanceof CallFailed)) throw error;
      const message = `The tools of "${capability.name}" could not be listed. ${error.message}`;
      return new Refusal(error.retry ? 'transient' : 'conflict', error.code, message);
    }
  }
}
