import { Badge } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Outlet, useLocation } from 'react-router';
import { useClient } from '../session/client';
import { useWaiting } from '../shell/use-waiting';
import { Page } from '../ui/page';
import classes from './inbox.module.css';

export function InboxPage(): ReactNode {
  const client = useClient();
  const waiting = useWaiting();
  const work = useQuery({
    queryKey: ['agent_work', 'count'],
    queryFn: () => client.work.list({ limit: 1 }),
  });
  const unread = useQuery({
    queryKey: ['notifications', 'count'],
    queryFn: () => client.notifications.list({ status: 'unread', limit: 1 }),
  });
  const tabs = [
    { to: '/inbox', label: 'Approvals', count: waiting?.proposals },
    { to: '/inbox/questions', label: 'Questions', count: waiting?.questions },
    { to: '/inbox/work', label: 'Agent work', count: work.data?.total },
    { to: '/inbox/notifications', label: 'Notifications', count: unread.data?.total },
    { to: '/inbox/log', label: 'Action log' },
  ];
  const { pathname } = useLocation();
  const current = tabs.find(({ to }) => to === pathname) ?? tabs[0];
  return (
    <Page title="Inbox" fill>
      <nav className={classes.tabs} aria-label="Parts of the inbox">
        {tabs.map((tab) => (
          <Link key={tab.to} to={tab.to} aria-current={tab === current ? 'page' : undefined}>
            {tab.label}
            {tab.count ? (
              <Badge color={tab === current ? undefined : 'gray'} size="sm" miw="max-content">
                {tab.count.toLocaleString()}
              </Badge>
            ) : null}
          </Link>
        ))}
      </nav>
      <div className={classes.body}>
        <Outlet />
      </div>
    </Page>
  );
}
