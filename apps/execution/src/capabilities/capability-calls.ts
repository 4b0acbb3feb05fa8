import { Injectable } from '@nestjs/common';
import {
  type Action,
  type Json,
  type JsonObject,
  notFound,
  Refusal,
  type VerbInfo,
} from '@playbus/contracts';
import { CallFailed } from '@playbus/outbound';
import { httpVerbRequest, notEnabled, shapeResponse } from '@playbus/steps';
import { SecretCalls } from '../secrets/secret-calls';
import { McpServers } from './mcp-servers';
import { VerbDirectory } from './verb-directory';

function failure({ code, message }: Refusal): CallFailed {
  return new CallFailed(code, message);
}

/** The one handler of every capability's verbs. */
@Injectable()
export class CapabilityCalls {
  constructor(
    private readonly verbs: VerbDirectory,
    private readonly http: SecretCalls,
    private readonly mcp: McpServers,
  ) {}

  /** Throws `CallFailed`. An approval may come long after the verb was looked up, so it is looked up again. */
  async perform(
    { name, risk }: Pick<VerbInfo, 'name' | 'risk'>,
    action: Action<JsonObject>,
    timeoutMs: number,
  ): Promise<Json> {
    const { workspaceId, key, args: input } = action;
    const verb = await this.verbs.find(workspaceId, name);
    if (!verb?.enabled) throw failure(verb ? notEnabled(verb) : notFound('verb', name));
    if (risk === 'read' && verb.risk !== 'read')
      throw new CallFailed('verb_changed', `"${name}" was allowed as a read, and now writes.`);
    if (verb.mcp) {
      const { server, tool } = verb.mcp;
      return this.mcp.callTool({ workspaceId, server, timeoutMs, call: { key, input } }, tool);
    }
    if (!verb.http) throw new Error(`The verb ${name} has no request.`);
    const request = httpVerbRequest(verb.http, verb.parameters, input);
    if (request instanceof Refusal) throw failure(request);
    const response = await this.http.call({ ...action, args: request }, request, timeoutMs);
    const result = shapeResponse(verb.http.responseShape, response);
    if (result instanceof Refusal) throw failure(result);
    return result;
  }
}
