// The pieces that the pages of Records, Events and Settings are laid out with.
import { ActionIcon, Code, CopyButton, Group, SegmentedControl, Text, Title } from '@mantine/core';
import type { Role } from '@playbus/contracts';
import { IconCheck, IconCopy, IconLock } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { Outlet, useSearchParams } from 'react-router';
import { hasRole, useMe } from '../session/me';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import type { Column } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Empty } from '../ui/states';
import type { Task } from './task';
import { TaskMenu } from './task-buttons';
import classes from './tasks.module.css';

/** A layout for routes that lesser roles could reach only by their address. */
export function ForRole({ role }: { role: Role }): ReactNode {
  if (hasRole(useMe(), role)) return <Outlet />;
  return (
    <Page title="No access">
      <Empty icon={IconLock} title={`This page is for ${role}s`}>
        An admin can change your role.
      </Empty>
    </Page>
  );
}

export function Section(props: {
  title: string;

  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section>
      <Group justify="space-between" mb="xs" mih={30} gap="xs">
        <Title order={2}>{props.title}</Title>
        {props.action}
      </Group>
      {props.children}
    </section>
  );
}

/** A lesser line, as under a name. */
export function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text component="div" size="xs" c="dimmed" fw={400} style={{ overflowWrap: 'anywhere' }}>
      {children}
    </Text>
  );
}

/** What an empty list says where it is only a part of its page. */
export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="sm" c="dimmed" p="md">
      {children}
    </Text>
  );
}

/** Those with no value are left out. */
export function Facts({ of }: { of: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className={classes.facts}>
      {of
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Copyable({ what, value }: { what: string; value: string }): ReactNode {
  return (
    <Group gap={4} wrap="nowrap" align="flex-start">
      <Code style={{ overflowWrap: 'anywhere' }}>{value}</Code>
      <CopyButton value={value}>
        {({ copied, copy }) => (
          <ActionIcon
            variant="subtle"
            color="gray"
            size={24}
            aria-label={`Copy the ${what}`}
            onClick={copy}
          >
            {copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
          </ActionIcon>
        )}
      </CopyButton>
    </Group>
  );
}

export function timeColumn<Key extends string>(
  header: string,
  key: Key,
): Column<Record<NoInfer<Key>, string>> {
  return { header, width: 100, wide: true, cell: (item) => <RelativeTime time={item[key]} /> };
}

export function menuColumn<Item>(
  nameOf: (item: Item) => string,
  tasksOf: (item: Item) => Task[],
): Column<Item> {
  const cell = (item: Item): ReactNode => <TaskMenu of={nameOf(item)} tasks={tasksOf(item)} />;
  return { header: 'Actions', width: 68, cell };
}

/** Sets or removes one filter in the address. */
export function useSetFilter(): (name: string, value: string | null) => void {
  const [, setSearch] = useSearchParams();
  return (name, value) => {
    // The hook's own copy is stale in a call that was debounced.
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setSearch(next, { replace: true });
  };
}

/** A value that is kept in the address. The empty text takes it out. */
export function useParameter(name: string): [string, (value: string) => void] {
  const [search] = useSearchParams();
  const setFilter = useSetFilter();
  return [search.get(name) ?? '', (value): void => setFilter(name, value)];
}

/** One of `values` or else all, with the switch that chooses. */
export function useNarrowing<Value extends string>(
  name: string,
  values: readonly Value[],
): [Value | undefined, ReactNode] {
  const [given, set] = useParameter(name);
  const chosen = values.find((value) => value === given);
  return [
    chosen,
    <SegmentedControl
      size="xs"
      w="fit-content"
      aria-label={inWords(name)}
      data={['all', ...values].map((value) => ({ value, label: inWords(value) }))}
      value={chosen ?? 'all'}
      onChange={(value) => set(value === 'all' ? '' : value)}
    />,
  ];
}
