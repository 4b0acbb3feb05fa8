import { Badge } from '@mantine/core';
import type { ApprovalRecord, PolicyRule, RuleTier } from '@playbus/contracts';
import { IconSchool, IconShieldCheck } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { readAll, readTarget, TARGETS, useTargets } from '../tasks/names';
import { Note, timeColumn } from '../tasks/parts';
import { type Field, task, type Task } from '../tasks/task';
import { TaskButton } from '../tasks/task-buttons';
import { ListPage, whole } from './list-page';

const TIERS: Record<RuleTier, [words: string, colour: string]> = {
  off: ['Off', 'red'],
  draft_and_approve: ['Ask first', 'yellow'],
  auto_with_undo: ['Allow, with undo', 'blue'],
  auto: ['Allow', 'green'],
};

const BLANK = {
  verb: '',
  tier: 'draft_and_approve' as RuleTier,
  target: '',
  forAgents: false,
  seconds: '',
};
type Wish = typeof BLANK;

const OTHER_ACTIONS = ['http.request', 'automation.trigger'];

const SCOPE: Field[] = [
  {
    name: 'verb',
    label: 'Action',
    type: 'choice',
    required: true,
    options: {
      queryKey: ['capability_states', 'actions'],
      queryFn: async (): Promise<string[]> => {
        const verbs = await readAll((paging) => client.capabilities.verbs(paging));
        const ruled = verbs.filter(({ source, risk }) => source !== 'builtin' || risk !== 'read');
        return [...new Set([...ruled.map(({ action }) => action), ...OTHER_ACTIONS])].sort();
      },
    },
  },
  {
    name: 'target',
    label: 'Where',
    type: 'choice',
    options: TARGETS,
    placeholder: 'The whole workspace',
  },
  { name: 'forAgents', label: 'Only when an agent is behind it', type: 'switch' },
];

const VERDICT: Field<Wish>[] = [
  {
    name: 'tier',
    label: 'What happens',
    type: 'choice',
    required: true,
    options: Object.entries(TIERS).map(([value, [label]]) => ({ value, label })),
  },
  {
    name: 'seconds',
    label: 'Seconds to undo',
    description:
      'By default a change can be undone for 24 hours, and a send is held for 5 minutes.',
    type: 'number',
    isShown: ({ tier }) => tier === 'auto_with_undo',
  },
];

function setRule(words: Pick<Task, 'label' | 'title' | 'note'>, given?: Partial<Wish>): Task {
  return task<Wish, PolicyRule>({
    ...words,
    action: 'Save the rule',
    initial: { ...BLANK, ...given },
    fields: given ? VERDICT : [...SCOPE, ...VERDICT],
    perform: ({ target, seconds, ...rule }) =>
      client.policy.set({
        ...rule,
        ...readTarget(target),
        undoWindowSeconds: seconds && rule.tier === 'auto_with_undo' ? Number(seconds) : undefined,
      }),
    done: 'The rule holds from now on.',
    refresh: ['rules'],
  });
}

function Tier({ tier, undoWindowMs }: PolicyRule): ReactNode {
  const [words, colour] = TIERS[tier];
  return (
    <>
      <Badge color={colour} miw="max-content">
        {words}
      </Badge>
      {undoWindowMs && <Note>Within {(undoWindowMs / 1000).toLocaleString()} s</Note>}
    </>
  );
}

export function PolicyPage(): ReactNode {
  const targetOf = useTargets();
  const where = ({ definitionId: id, forAgents }: PolicyRule): string =>
    (id ? (targetOf(id)?.label ?? id) : 'The whole workspace') + (forAgents ? ', for agents' : '');
  const tasks = (rule: PolicyRule): Task[] => {
    const { id, verb, tier, definitionId, forAgents, undoWindowMs } = rule;
    const target = definitionId ? targetOf(definitionId)?.value : '';
    const seconds = undoWindowMs ? String(undoWindowMs / 1000) : '';
    const words = { label: 'Edit', title: verb, note: where(rule) };
    return [
      // Without its target, saving would widen the rule to the whole workspace.
      ...(target === undefined ? [] : [setRule(words, { verb, tier, target, forAgents, seconds })]),
      {
        label: 'Remove',
        title: `Remove the rule for ${verb}?`,
        note: 'A wider rule, or else the default, holds again.',
        danger: true,
        perform: () => client.policy.remove(id),
        refresh: ['rules'],
      },
    ];
  };
  return (
    <ListPage
      title="Policy"
      description="A rule replaces an action's default. The narrower rule wins."
      queryKey={['rules', 'list']}
      read={client.policy.list}
      name={{ header: 'Action', of: ({ verb }) => verb, note: where }}
      columns={[
        { header: 'What happens', cell: (rule) => <Tier {...rule} /> },
        timeColumn('Set', 'createdAt'),
      ]}
      create={setRule({ label: 'New rule' })}
      tasks={tasks}
      empty={{
        icon: IconShieldCheck,
        title: 'The defaults hold',
        children:
          'Email, SMS and Slack wait for approval. Changes to records happen, and can be undone.',
      }}
    />
  );
}

export function GraduationPage(): ReactNode {
  const isAdmin = hasRole(useMe(), 'admin');
  const targetOf = useTargets();
  const rules = useQuery({
    queryKey: ['rules', 'all'],
    queryFn: () => readAll(client.policy.list),
    enabled: isAdmin,
  });
  const advice = ({ definitionId, verb, recommendation }: ApprovalRecord): ReactNode => {
    const rule = rules.data?.find(
      (one) => one.definitionId === definitionId && one.verb === verb && !one.forAgents,
    );
    if (rule?.tier.startsWith('auto')) return <Tier {...rule} />;
    if (!recommendation) return <Note>Keep asking</Note>;
    const target = targetOf(definitionId);
    if (!isAdmin || !target) return <Note>{recommendation.reason}</Note>;
    const words = {
      label: 'Graduate',
      title: `Graduate ${verb} in "${target.label}"`,
      note: recommendation.reason,
    };
    return (
      <TaskButton
        size="xs"
        task={setRule(words, { verb, tier: recommendation.tier, target: target.value })}
      />
    );
  };
  return (
    <ListPage
      title="Graduation"
      description="The last 90 days' decisions. After 10, with 90% approved unchanged, an admin is advised to stop asking."
      queryKey={['proposals', 'history']}
      read={async () =>
        whole(
          (await client.policy.history()).history.map((one) => ({
            ...one,
            id: one.definitionId + one.verb,
          })),
        )
      }
      name={{
        header: 'Playbook and action',
        of: (one) => one.definitionName ?? one.definitionId,
        note: ({ verb }) => verb,
      }}
      columns={[
        { header: 'Unchanged', cell: ({ approved }) => approved },
        { header: 'Edited', wide: true, cell: ({ edited }) => edited },
        { header: 'Rejected', wide: true, cell: ({ rejected }) => rejected },
        { header: 'Advice', cell: advice },
      ]}
      empty={{
        icon: IconSchool,
        title: 'Nothing has been decided yet',
        children: 'Each draft that someone approves, edits or rejects in the inbox counts here.',
      }}
    />
  );
}
