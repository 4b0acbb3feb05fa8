import { Anchor, Badge, Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useLocation, useNavigate } from 'react-router';
import { client } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { POLLING_MS } from '../tasks/use-polling';
import { Page } from '../ui/page';

export function eventPath(id: string): string {
  return `/events/${encodeURIComponent(id)}`;
}

export function EventLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} to={eventPath(id)} inherit style={{ overflowWrap: 'anywhere' }}>
      {children}
    </Anchor>
  );
}

/** The heading and the tabs that the log, the replays and the dead letters share. */
export function EventsFrame(props: {
  description: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { children, ...heading } = props;
  const isAdmin = hasRole(useMe(), 'admin');
  const navigate = useNavigate();
  const tab = useLocation().pathname.replace(/\/$/, '');
  const dead = useQuery({
    queryKey: ['dead_letters', 'count'],
    queryFn: () => client.deadLetters.list({ limit: 1 }),
    refetchInterval: POLLING_MS,
    enabled: isAdmin,
  }).data?.total;
  if (!isAdmin) return <Page title="Events" {...props} />;
  return (
    <Page title="Events" {...heading}>
      <Tabs value={tab} onChange={(path) => path && navigate(path)} activateTabWithKeyboard={false}>
        <Tabs.List>
          <Tabs.Tab value="/events">Log</Tabs.Tab>
          <Tabs.Tab value="/events/replays">Replays</Tabs.Tab>
          <Tabs.Tab
            value="/events/dead-letters"
            rightSection={
              dead ? (
                <Badge color="red" size="sm">
                  {dead}
                </Badge>
              ) : undefined
            }
          >
            Dead letters
          </Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          {children}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
