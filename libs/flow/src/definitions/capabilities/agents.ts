// What the documents of agents and guidelines come to.
import {
  AGENT_ROLES,
  type AgentProfile,
  type AgentRole,
  formatPath,
  type JsonObject,
} from '@playbus/contracts';
import { isBuiltInVerb } from '@playbus/steps';
import type { z } from 'zod';
import type { FlowReference } from '../../model';
import { nameKey } from '../names';
import type { agentFields } from '../schema/agents';

type AgentFields = Partial<
  z.infer<z.ZodObject<typeof agentFields>> & { name: string; slug: string }
>;

/** Each role has one, which needs no definition. */
export function builtInAgent(reference: string): AgentProfile | undefined {
  const role = AGENT_ROLES.find((one) => one === nameKey(reference));
  return role && { slug: role, name: role, role, prompt: '', status: 'active' };
}

export function agentOf(document: JsonObject, status: AgentProfile['status']): AgentProfile {
  const fields = document as AgentFields;
  const { name = '', slug = name, channel_id: channel } = fields;
  const prompt = [
    fields.prompt ?? fields.system_prompt_extension,
    channel === undefined ? '' : `Your channel is "${channel}".`,
  ];
  return {
    slug,
    name,
    role: (fields.role ?? fields.type) as AgentRole,
    prompt: prompt.filter(Boolean).join('\n\n'),
    verbs: fields.verbs ?? fields.tool_names,
    status,
  };
}

/** The automation that an agent's schedule comes to. No automation's own document has a role. */
export function scheduledWork(document: JsonObject): JsonObject | undefined {
  const {
    name = '',
    slug = name,
    role,
    type,
    schedule,
    verbs,
    tool_names,
  } = document as AgentFields;
  if (typeof schedule !== 'string' || (role ?? type) === undefined) return undefined;
  const allowed = verbs ?? tool_names;
  const step = {
    id: 'work',
    agent: slug,
    instructions: 'This is your scheduled run. Do the work that your prompt describes, and report.',
    ...(allowed && { allowed_tools: allowed }),
  };
  return { name, trigger: { type: 'schedule', cron: schedule }, steps: [step] };
}

export function namedByAgent(document: JsonObject): FlowReference[] {
  const fields = document as AgentFields;
  const key = fields.verbs ? 'verbs' : 'tool_names';
  return (fields[key] ?? []).flatMap((name, index): FlowReference[] =>
    isBuiltInVerb(name) ? [] : [{ kind: 'verb', name, path: formatPath([key, index]) }],
  );
}

export function namedByGuideline(fields: JsonObject): FlowReference[] {
  return (['agent', 'playbook'] as const).flatMap((kind) => {
    const name = fields[kind];
    if (typeof name !== 'string' || (kind === 'agent' && builtInAgent(name))) return [];
    return [{ kind, name, path: kind }];
  });
}
