import { Injectable, Optional } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type AgentPlan,
  type AgentProfile,
  type Brief,
  type Guideline,
  listVerbs,
  readAgent,
  Refusal,
} from '@playbus/contracts';
import { Model } from '@playbus/model';
import { Settings } from '@playbus/service';

/** What OpenAI takes in one request, less the tools of a session. */
const MAX_TOOLS = 124;

function guidanceOf({ prompt }: AgentProfile, guidelines: Guideline[]): string {
  const heading = 'Follow these guidelines. Where two disagree, the later one holds.';
  const rules = guidelines.map(({ name, text }) => `${name}: ${text}`);
  return [prompt, ...(rules.length > 0 ? [heading, ...rules] : [])].filter(Boolean).join('\n\n');
}

/** Finds out who works a step, with which verbs, and on what budget. */
@Injectable()
export class Briefings {
  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
    @Optional() private readonly model?: Model,
  ) {}

  async prepare(
    workspaceId: string,
    playbookId: string,
    plan: Pick<AgentPlan, 'agent' | 'verbs' | 'maxTurns' | 'maxTokens'>,
  ): Promise<Brief | Refusal> {
    const found = await this.bus.ask(readAgent, { workspaceId, reference: plan.agent, playbookId });
    if (found instanceof Refusal) return found;
    const { slug, role, status, verbs: granted } = found.agent;
    if (status !== 'active')
      return new Refusal('conflict', 'agent_not_active', `The agent "${slug}" is ${status}.`);
    const known = await this.bus.expect(listVerbs, { workspaceId, names: plan.verbs ?? granted });
    const enabled = known.filter((verb) => verb.enabled);
    const missing = plan.verbs?.filter((name) => !enabled.some((verb) => verb.name === name)) ?? [];
    if (missing.length > 0) {
      const message = `These verbs are unknown or off: ${missing.join(', ')}.`;
      return new Refusal('conflict', 'verb_off', message);
    }
    const tools = enabled
      .filter(
        ({ name }) => (plan.verbs?.includes(name) ?? true) && (granted?.includes(name) ?? true),
      )
      .filter(({ risk }) => role === 'executor' || risk === 'read')
      .map(({ name, description, parameters }) => ({ name, description, parameters }));
    if (this.model && tools.length > MAX_TOOLS) {
      const message = `The agent "${slug}" has ${tools.length} verbs, and a model takes ${MAX_TOOLS}. Narrow them with allowed_tools, or on the agent.`;
      return new Refusal('too_large', 'too_many_verbs', message);
    }
    const { agentTurns, agentTokens } = this.settings.limits;
    return {
      type: 'brief',
      agent: slug,
      role,
      guidance: guidanceOf(found.agent, found.guidelines),
      tools,
      withheld: plan.verbs?.filter((name) => !tools.some((tool) => tool.name === name)) ?? [],
      model: this.model?.name ?? null,
      maxTurns: Math.min(plan.maxTurns ?? agentTurns, agentTurns),
      maxTokens: Math.min(plan.maxTokens ?? agentTokens, agentTokens),
    };
  }
}
