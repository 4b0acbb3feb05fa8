import type { ApiKey, KeyKind, Scope } from '@playbus/contracts';
import { IconKey } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { client } from '../session/client';
import { useMe } from '../session/me';
import { useHandles, USERS } from '../tasks/names';
import { timeColumn } from '../tasks/parts';
import { task, type Task } from '../tasks/task';
import { inWords } from '../ui/in-words';
import { StatusBadge } from '../ui/status-badge';
import { ListPage, shownOnce } from './list-page';

const KINDS: { value: KeyKind; label: string }[] = [
  { value: 'service', label: 'Service: a program of yours' },
  { value: 'agent', label: 'Agent: its risky actions wait for approval' },
  { value: 'person', label: 'Person: can also decide proposals' },
];

const SCOPES: { value: Scope; label: string }[] = [
  { value: 'hub-protocol.read', label: 'Read' },
  { value: 'hub-protocol.write', label: 'Write' },
  { value: 'events.publish', label: 'Publish events' },
  { value: 'admin', label: 'Administer' },
];

const nameOf = ({ name }: ApiKey): string => name ?? 'Unnamed key';

function newKey(userId: string): Task {
  return task({
    label: 'New key',
    action: 'Create',
    initial: {
      name: '',
      kind: 'service' as KeyKind,
      userId,
      scopes: ['hub-protocol.read'] as Scope[],
    },
    fields: [
      { name: 'name', label: 'Name', required: true, placeholder: 'What it is for' },
      { name: 'kind', label: 'Kind', type: 'choice', required: true, options: KINDS },
      {
        name: 'userId',
        label: 'User',
        description: "It can do no more than this user's role allows.",
        type: 'choice',
        required: true,
        options: USERS,
      },
      {
        name: 'scopes',
        label: 'Scopes',
        description: 'None includes another.',
        type: 'checks',
        options: SCOPES,
      },
    ],
    perform: client.keys.create,
    refresh: ['keys'],
    reveal: ({ key }) => shownOnce({ Key: key }),
  });
}

function revoke(key: ApiKey): Task {
  return {
    label: 'Revoke',
    title: `Revoke "${nameOf(key)}"?`,
    note: 'Whatever uses it is refused from now on. This cannot be undone.',
    danger: true,
    perform: () => client.keys.revoke(key.id),
    done: 'Revoked.',
    refresh: ['keys'],
  };
}

export function KeysPage(): ReactNode {
  const handleOf = useHandles();
  return (
    <ListPage
      title="API keys"
      description="How programs, agents and the command line reach this workspace."
      queryKey={['keys']}
      read={client.keys.list}
      name={{
        of: nameOf,
        note: ({ scopes }) =>
          SCOPES.filter(({ value }) => scopes.includes(value))
            .map(({ label }) => label)
            .join(', '),
      }}
      columns={[
        { header: 'Kind', wide: true, cell: ({ kind }) => inWords(kind) },
        { header: 'User', wide: true, cell: ({ userId }) => handleOf(userId) },
        {
          header: 'Status',
          cell: ({ revokedAt }) => <StatusBadge status={revokedAt ? 'revoked' : 'active'} />,
        },
        timeColumn('Created', 'createdAt'),
      ]}
      create={newKey(useMe().user.id)}
      tasks={(key) => (key.revokedAt ? [] : [revoke(key)])}
      empty={{
        icon: IconKey,
        title: 'No keys yet',
        children: 'A key is shown once, when it is made.',
      }}
    />
  );
}
