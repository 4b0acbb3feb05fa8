import type { Json, JsonObject } from '../json';
import { type Action, defineRequest, defineVerb, type InWorkspace, type Risk } from '../request';
import type { HttpRequest } from './execution';

/** A verb as people, steps and agents name it. */
export interface VerbInfo {
  /** Letters, digits, `_` and `-`, at most 64: what every model takes as a tool's name. */
  name: string;
  description: string;
  /** What governance, its rules and the action log call it: `entity.create`, or else `name`. */
  action: string;
  capability: string;
  source: 'builtin' | 'http' | 'mcp';
  enabled: boolean;
  /** Only `read` is offered to analysts and planners. */
  risk: Risk;
  /** The JSON Schema of its input. */
  parameters: JsonObject;
}

/** The workspace's verbs, built-in ones included. With `names`, those of them that exist. */
export const listVerbs = defineRequest<InWorkspace & { names?: string[] }, VerbInfo[]>(
  'definitions',
  'verb.list',
);

export interface VerbCall {
  verb: string;
  input: JsonObject;
  /** Tells apart two like calls of one step, which would otherwise be one action. */
  callId?: string;
  /** Refuses a verb that does more than read. */
  readOnly?: boolean;
}

/**
 * What a step asks for to use a verb by its name. Execution looks the verb up, checks the input, and
 * puts it to governance as that verb, with that verb's risk.
 */
export const callVerb = defineVerb<VerbCall, Json>('execution', 'verb.call', 'send');

export const AGENT_ROLES = ['analyst', 'planner', 'executor'] as const;
export type AgentRole = (typeof AGENT_ROLES)[number];

export interface AgentProfile {
  slug: string;
  name: string;
  role: AgentRole;
  /** Joins its role's prompt. */
  prompt: string;
  /** Absent if it may use every enabled verb that its role allows. */
  verbs?: string[];
  status: 'active' | 'paused' | 'draft';
}

export interface Guideline {
  name: string;
  text: string;
}

/** An agent by slug, name or role, with the guidelines that apply to it, the most specific last. */
export const readAgent = defineRequest<
  InWorkspace & { reference: string; playbookId?: string },
  { agent: AgentProfile; guidelines: Guideline[] }
>('definitions', 'agent.read');

/** Playbus's own actions have a dot in their names, so no verb of a capability can pass for one. */
export const VERB_NAME = /^[\w-]{1,64}$/;

/** A template of a request. It reads the verb's parameters and `secrets`. */
export interface HttpSpec {
  method: HttpRequest['method'];
  url: string;
  query?: JsonObject;
  headers?: JsonObject;
  body?: Json;
  responseShape?: {
    collectionPath?: string;
    item?: Record<string, string>;
    scalar?: Record<string, string>;
    headers?: Record<string, string>;
  };
}

export interface McpServer {
  url: string;
  protocol: 'streamable_http' | 'sse';
  /** `secret` is the name of the token, or of the client's secret. */
  auth?:
    | { type: 'bearer'; secret: string }
    | { type: 'oauth2'; secret: string; clientId: string; tokenUrl: string; scope?: string };
}

/** A verb, with what it takes to perform it. A built-in one has neither `http` nor `mcp`. */
export interface VerbSpec extends VerbInfo {
  http?: HttpSpec;
  mcp?: { server: McpServer; tool: string };
}

/** Those of the named verbs that the workspace's capabilities have. Built-in ones are left out. */
export const readVerbs = defineRequest<InWorkspace & { names: string[] }, VerbSpec[]>(
  'definitions',
  'verb.read',
);

/** The topic on which definitions announces that some verb may have changed. */
export const VERBS_CHANGED = 'verbs';

export type VerbAnswer =
  { status: 'completed'; result: Json } | { status: 'proposed'; proposalId: string };

/** Uses a verb outside any run. Execution asks governance, so whoever sends this does not. */
export const runVerb = defineRequest<Action<VerbCall> & { reasoning?: string }, VerbAnswer>(
  'execution',
  'verb.run',
);

/** A tool as its MCP server describes it. */
export interface ImportedTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
  readOnlyHint: boolean;
}

export interface CapabilityVerb extends VerbInfo {
  /** Changes with anything that the verb does or says. */
  fingerprint: string;
}

export interface CapabilityVerbs {
  id: string;
  name: string;
  /** Present if its verbs are imported. */
  server?: McpServer;
  verbs: CapabilityVerb[];
}

type OfCapability = { reference: string };

export const readCapability = defineRequest<InWorkspace & OfCapability, CapabilityVerbs>(
  'definitions',
  'capability.read_verbs',
);

/** Asks the capability's MCP server for its tools, and keeps them. */
export const importTools = defineVerb<OfCapability, CapabilityVerbs>(
  'execution',
  'capability.import',
  'call',
);

export const recordTools = defineRequest<
  Action<OfCapability & { tools: ImportedTool[] }>,
  CapabilityVerbs
>('definitions', 'capability.record_tools');

/** Each verb as it was shown, so that an approval covers nothing that has changed since. */
export type Enabling = OfCapability & {
  verbs: Pick<CapabilityVerb, 'name' | 'risk' | 'fingerprint'>[];
};

export const enableVerbs = defineVerb<Enabling, CapabilityVerbs>(
  'definitions',
  'capability.enable',
  'configure',
);

/** Without `verbs`, all of them. */
export const disableVerbs = defineVerb<OfCapability & { verbs?: string[] }, CapabilityVerbs>(
  'definitions',
  'capability.disable',
  'configure',
);

/** A capability that comes with Playbus, to be added by its key. */
export interface CatalogueEntry {
  key: string;
  description: string;
  /** What each of the values that it needs is. */
  params: Record<string, string>;
}
