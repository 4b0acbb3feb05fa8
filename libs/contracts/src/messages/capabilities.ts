import type { Json, JsonObject } from '../json';
import { defineRequest, defineVerb, type InWorkspace, type Risk } from '../request';

/** A verb as people, steps and agents name it. */
export interface VerbInfo {
  /** Letters, digits, `_` and `-`, at most 64: what every model takes as a tool's name. */
  name: string;
  description: string;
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
