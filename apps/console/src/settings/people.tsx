import { Card } from '@mantine/core';
import { type Role, ROLES, type User } from '@playbus/contracts';
import { IconUsers } from '@tabler/icons-react';
import { type ReactNode, useReducer } from 'react';
import { client } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { PasswordForm } from '../session/password-form';
import { changesBetween } from '../tasks/pairs';
import { Facts, Section, timeColumn } from '../tasks/parts';
import { type Field, task, type Task } from '../tasks/task';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import { ListPage, shownOnce } from './list-page';

const MAY: Record<Role, string> = {
  admin: 'also manages users, keys and policy',
  developer: 'also builds playbooks',
  member: 'runs playbooks and edits records',
};

const STANDING: Field[] = [
  {
    name: 'role',
    label: 'Role',
    type: 'choice',
    required: true,
    options: [...ROLES]
      .reverse()
      .map((value) => ({ value, label: `${inWords(value)}: ${MAY[value]}` })),
  },
  {
    name: 'timezone',
    label: 'Time zone',
    description: 'Personal schedules follow it.',
    required: true,
    options: [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])],
  },
];

const ADD_USER = task({
  label: 'Add a user',
  action: 'Add',
  initial: {
    handle: '',
    email: '',
    role: 'member' as Role,
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  },
  fields: [
    {
      name: 'handle',
      label: 'Handle',
      required: true,
      description: 'A short name, without spaces.',
    },
    { name: 'email', label: 'Email', required: true },
    ...STANDING,
  ],
  perform: (user) =>
    client.users.create({ ...user, handle: user.handle.trim(), email: user.email.trim() }),
  done: 'Added. To let them in, make a sign-in link from their row.',
  refresh: ['users'],
});

function signOutTask({ id, handle }: User): Task {
  return task({
    label: 'Sign out everywhere',
    danger: true,
    note: `This ends the sign-ins and unused links of ${handle}, and removes their password. Their API keys stay.`,
    perform: () => client.signIn.revoke(id),
    done: `${handle} is signed out.`,
  });
}

function switchTask({ id, handle, disabled }: User): Task {
  return task({
    label: disabled ? 'Enable' : 'Disable',
    title: `${disabled ? 'Enable' : 'Disable'} ${handle}`,
    danger: !disabled,
    note: disabled
      ? `The keys, sign-ins and schedules of ${handle} work again.`
      : `This stops the keys, sign-ins and personal schedules of ${handle}. Playbooks and automations that they saved last are blocked until someone else saves them.`,
    perform: () => client.users.change(id, { disabled: !disabled }),
    done: `${handle} is ${disabled ? 'enabled' : 'disabled'}.`,
    refresh: ['users', 'me'],
  });
}

function userTasks(user: User): Task[] {
  const { id, handle, role, timezone, email, disabled } = user;
  if (disabled) return [switchTask(user), signOutTask(user)];
  return [
    task({
      label: 'Edit',
      title: `Edit ${handle}`,
      action: 'Save',
      initial: { role, timezone },
      fields: STANDING,
      perform: (values) =>
        client.users.change(id, changesBetween({ role, timezone }, values).changed),
      done: 'Saved.',
      refresh: ['users', 'me'],
    }),
    task({
      label: 'Make a sign-in link',
      action: 'Make the link',
      note: `Whoever has the link can sign in as ${handle}, once, and set their password.`,
      perform: () => client.signIn.link(id),
      reveal: ({ url, expiresAt }) =>
        shownOnce({ Link: url }, `It works until ${new Date(expiresAt).toLocaleString()}.`),
    }),
    signOutTask(user),
    // The operator, who alone has no address, cannot be disabled.
    ...(email === null ? [] : [switchTask(user)]),
  ];
}

export function UsersPage(): ReactNode {
  const isAdmin = hasRole(useMe(), 'admin');
  return (
    <ListPage
      title="Users"
      description="Who can sign in to this workspace, and what each may do."
      queryKey={['users', 'list']}
      read={client.users.list}
      name={{ header: 'User', of: ({ handle }) => handle, note: ({ email }) => email }}
      columns={[
        {
          header: 'Role',
          cell: ({ role, disabled }) => inWords(role) + (disabled ? ', disabled' : ''),
        },
        { header: 'Time zone', wide: true, cell: ({ timezone }) => timezone },
        timeColumn('Added', 'createdAt'),
      ]}
      create={isAdmin ? ADD_USER : undefined}
      tasks={isAdmin ? userTasks : undefined}
      empty={{ icon: IconUsers, title: 'No users yet' }}
    />
  );
}

export function AccountPage(): ReactNode {
  const { user, workspace, operator } = useMe();
  const [saves, emptyForm] = useReducer((count: number) => count + 1, 0);
  return (
    <Page
      title="Your account"
      description="An admin changes your role and your time zone, under Users."
    >
      <Card maw={520}>
        <Facts
          of={[
            ['Handle', user.handle],
            ['Email', user.email],
            ['Role', inWords(user.role)],
            ['Time zone', user.timezone],
            ['Workspace', workspace.name],
            ['Password', operator && 'The operator has none, and signs in with a link.'],
          ]}
        />
      </Card>
      {!operator && (
        <Section title="Password">
          <Card maw={520}>
            <PasswordForm key={saves} onDone={emptyForm} />
          </Card>
        </Section>
      )}
    </Page>
  );
}
