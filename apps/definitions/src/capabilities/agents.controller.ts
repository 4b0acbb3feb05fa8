import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type AgentProfile,
  type Guideline,
  type InWorkspace,
  notFound,
  readAgent,
  type Refusal,
} from '@playbus/contracts';
import { agentOf, builtInAgent, nameKey, namesOf } from '@playbus/flow';
import { DefinitionStore } from '../store/definition-store';
import type { Stored } from '../store/stored';

/** From the broadest to the most specific. */
const SCOPES = ['role', 'agent', 'playbook'] as const;

type Setting = Record<(typeof SCOPES)[number], string[]>;

function applying(guidelines: Stored[], setting: Setting): Guideline[] {
  const applies = ({ document }: Stored): boolean =>
    SCOPES.every((scope) => {
      const wanted = document[scope];
      return typeof wanted !== 'string' || setting[scope].map(nameKey).includes(nameKey(wanted));
    });
  const rank = ({ document }: Stored): number =>
    SCOPES.reduce((sum, scope, index) => sum + (document[scope] ? 2 ** index : 0), 0);
  return guidelines
    .filter(applies)
    .sort((left, right) => rank(left) - rank(right))
    .map(({ name, document }) => ({ name, text: document.text as string }));
}

function answersTo(stored?: Stored): string[] {
  return stored ? [stored.id, ...namesOf(stored.document)] : [];
}

@Controller()
export class AgentsController {
  constructor(private readonly store: DefinitionStore) {}

  @Answers(readAgent)
  async read({
    workspaceId,
    reference,
    playbookId,
  }: InWorkspace & { reference: string; playbookId?: string }): Promise<
    { agent: AgentProfile; guidelines: Guideline[] } | Refusal
  > {
    const [stored, playbook, guidelines] = await Promise.all([
      this.store.find({ workspaceId, kind: 'agent', reference }),
      playbookId
        ? this.store.find({ workspaceId, kind: 'playbook', reference: playbookId })
        : undefined,
      this.store.all(workspaceId, 'guideline'),
    ]);
    const agent =
      stored && stored.status !== 'archived'
        ? agentOf(stored.document, stored.status)
        : builtInAgent(reference);
    if (!agent) return notFound('agent', reference);
    const setting = {
      role: [agent.role],
      agent: [agent.slug, ...answersTo(stored)],
      playbook: answersTo(playbook),
    };
    return { agent, guidelines: applying(guidelines, setting) };
  }
}
