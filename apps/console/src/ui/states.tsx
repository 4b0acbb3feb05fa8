import { Alert, Button, List, Skeleton, Stack, Text, ThemeIcon } from '@mantine/core';
import { PlaybusError } from '@playbus/client';
import { IconAlertTriangle, IconInbox, type TablerIcon } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';

interface EmptyProps {
  icon?: TablerIcon;
  title: string;
  /** How something comes to be here. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon = IconInbox, title, children, action }: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap={6} py={48} px="md" ta="center">
      <ThemeIcon variant="default" size={44} radius="lg" c="dimmed" mb={6}>
        <Icon size={22} stroke={1.5} aria-hidden />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {children && (
        <Text c="dimmed" size="sm" maw={420} mb={6}>
          {children}
        </Text>
      )}
      {action}
    </Stack>
  );
}

export function Loading({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <Stack gap="sm" p="md" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} height={20} width={`${95 - (row % 3) * 14}%`} />
      ))}
    </Stack>
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : 'Something unexpected went wrong.';
}

export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }): ReactNode {
  const problems = error instanceof PlaybusError ? error.problems : [];
  const isFinal = error instanceof PlaybusError && (error.status === 403 || error.status === 404);
  return (
    <Alert color="red" icon={<IconAlertTriangle size={18} aria-hidden />}>
      <Stack gap="xs" align="flex-start">
        {messageOf(error)}
        {problems.length > 1 && (
          <List size="sm">
            {problems.map(({ message, hint }, index) => (
              <List.Item key={index}>
                {message} {hint}
              </List.Item>
            ))}
          </List>
        )}
        {retry && !isFinal && (
          <Button size="xs" variant="default" onClick={() => retry()}>
            Try again
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** A query's data, or else its wait or its failure. Data outlasts a failed refresh. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}
