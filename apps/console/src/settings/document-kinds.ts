// The kinds of definition that are edited as a form.
import { AGENT_ROLES } from '@playbus/contracts';
import {
  IconMail,
  IconRobot,
  IconRuler2,
  IconVariable,
  type TablerIcon,
} from '@tabler/icons-react';
import { client } from '../session/client';
import { readAll } from '../tasks/names';
import type { Field } from '../tasks/task';
import { inWords } from '../ui/in-words';

export interface DocumentField extends Field {
  /** Finqu's name for it. A document that uses that name keeps it. */
  alias?: string;
  /** Whether the list has a column for it. */
  isListed?: boolean;
}

export interface DocumentKind {
  plural: 'agents' | 'guidelines' | 'templates' | 'constants';
  noun: string;
  icon: TablerIcon;
  description: string;
  hint: string;
  fields: DocumentField[];
}

const ROLES = AGENT_ROLES.map((value) => ({ value, label: inWords(value) }));

const namesOf = (
  topic: string,
  read: Parameters<typeof readAll<{ name: string }>>[0],
): Field['options'] => ({
  queryKey: ['definitions', 'names', topic],
  queryFn: async () => [...new Set((await readAll(read)).map(({ name }) => name))],
});

export const DOCUMENT_KINDS: DocumentKind[] = [
  {
    plural: 'agents',
    noun: 'agent',
    icon: IconRobot,
    description: 'A model with a role, a prompt and the verbs that it may use.',
    hint: 'The agents analyst, planner and executor exist without being defined.',
    fields: [
      {
        name: 'role',
        alias: 'type',
        label: 'Role',
        description: 'Analysts and planners can only read.',
        type: 'choice',
        options: ROLES,
        required: true,
        isListed: true,
      },
      { name: 'prompt', alias: 'system_prompt_extension', label: 'Prompt', type: 'long' },
      {
        name: 'verbs',
        alias: 'tool_names',
        label: 'Verbs',
        description: 'With none, it may use every enabled verb that its role allows.',
        type: 'tags',
        options: namesOf('verbs', (paging) => client.capabilities.verbs(paging)),
        isListed: true,
      },
      {
        name: 'schedule',
        label: 'Schedule',
        description: 'A cron line, such as 0 9 * * 1. Each tick runs the agent on its prompt.',
      },
    ],
  },
  {
    plural: 'guidelines',
    noun: 'guideline',
    icon: IconRuler2,
    description: 'Standing instructions that agents read before they work.',
    hint: 'One holds for the whole workspace, or for a role, an agent or a playbook.',
    fields: [
      { name: 'text', label: 'Text', type: 'long', required: true, isListed: true },
      { name: 'role', label: 'Only for the role', type: 'choice', options: ROLES },
      {
        name: 'agent',
        label: 'Only for the agent',
        options: namesOf('agents', (paging) => client.capabilities.agents(paging)),
      },
      {
        name: 'playbook',
        label: 'Only in the playbook',
        options: namesOf('playbooks', client.playbooks.list),
      },
    ],
  },
  {
    plural: 'templates',
    noun: 'template',
    icon: IconMail,
    description: 'Messages that sends and drafts use by name.',
    hint: 'Write a message once, with {{ placeholders }}, and name it as the template of a step.',
    fields: [
      { name: 'subject', label: 'Subject', isListed: true },
      { name: 'body', label: 'Body', type: 'long', required: true },
    ],
  },
  {
    plural: 'constants',
    noun: 'set of constants',
    icon: IconVariable,
    description: 'Values that every flow reads by name.',
    hint: 'Keep a rate or an address here, and change it in one place.',
    fields: [{ name: 'values', label: 'Values', type: 'pairs', isListed: true }],
  },
];
