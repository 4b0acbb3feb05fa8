import type { Secret } from '@playbus/contracts';
import { IconLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { client } from '../session/client';
import { readAll } from '../tasks/names';
import { timeColumn } from '../tasks/parts';
import { type Field, task, type Task } from '../tasks/task';
import { ListPage } from './list-page';

const refresh = ['secrets'];

const CONTENT: Field[] = [
  {
    name: 'value',
    label: 'Value',
    type: 'password',
    required: true,
    description: 'Nobody can read it back.',
  },
  {
    name: 'hosts',
    label: 'Hosts',
    type: 'tags',
    required: true,
    description: 'It is sent to these and no others.',
    placeholder: 'api.example.com',
  },
];

const NEW_SECRET = task({
  label: 'New secret',
  action: 'Save',
  initial: { name: '', value: '', hosts: [] as string[] },
  fields: [{ name: 'name', label: 'Name', required: true, placeholder: 'crm_token' }, ...CONTENT],
  perform: async (secret) => {
    // The route would replace it, and the old value could never be had again.
    if ((await readAll(client.secrets.list)).some(({ name }) => name === secret.name))
      throw new Error(`There is already a secret "${secret.name}". Replace it from its row.`);
    return client.secrets.set(secret);
  },
  done: 'Saved.',
  refresh,
});

function secretTasks({ name, hosts }: Secret): Task[] {
  return [
    task({
      label: 'Replace',
      title: `Replace ${name}`,
      note: 'The next call uses the new value. To change only the hosts, give the value again.',
      initial: { name, value: '', hosts },
      fields: CONTENT,
      perform: client.secrets.set,
      done: 'Replaced.',
      refresh,
    }),
    {
      label: 'Remove',
      title: `Remove ${name}?`,
      note: 'Its value is deleted, and steps that use it will fail.',
      danger: true,
      perform: () => client.secrets.remove(name),
      done: 'Removed.',
      refresh,
    },
  ];
}

export function SecretsPage(): ReactNode {
  return (
    <ListPage
      title="Secrets"
      description="Tokens that steps can send to the hosts that you list. They are never shown."
      queryKey={refresh}
      read={client.secrets.list}
      name={{ of: ({ name }) => name, note: ({ name }) => `{{ secrets.${name} }}` }}
      columns={[
        { header: 'Hosts', cell: ({ hosts }) => hosts.join(', ') },
        timeColumn('Set', 'updatedAt'),
      ]}
      create={NEW_SECRET}
      tasks={secretTasks}
      empty={{
        icon: IconLock,
        title: 'No secrets yet',
        children: 'A step reads one as {{ secrets.name }}.',
      }}
    />
  );
}
