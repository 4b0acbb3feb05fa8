import { Button, Card, SegmentedControl, Select } from '@mantine/core';
import { type Session, type SessionFilter, SESSION_STATUSES } from '@playbus/contracts';
import { IconLayoutKanban } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { useClient } from '../session/client';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Pager } from '../ui/pager';
import { RelativeTime } from '../ui/relative-time';
import { Empty, Loaded } from '../ui/states';
import { type Paged, usePaged } from '../ui/use-paged';
import { Board } from './board/board';
import { Score } from './score';
import { stageOf } from './stages';
import { useSubject } from './use-subject';

const LABELS = { active: 'Open', closed: 'Closed', failed: 'Failed', cancelled: 'Cancelled' };

function useSessions(filter: SessionFilter): Paged<Session> {
  const list = useClient().lister<Session, SessionFilter & { view: 'full' }>(
    'sessions',
    '/focus-sessions',
  );
  return usePaged(['sessions', 'list', filter], (paging) =>
    list({ ...filter, ...paging, view: 'full' }),
  );
}

function Subject({ session }: { session: Session }): ReactNode {
  return useSubject(session)?.title;
}

function OpenSessions({ playbookId }: SessionFilter): ReactNode {
  const paged = useSessions({ playbookId, status: 'active' });
  const start = (
    <Button component={Link} to="/chat" variant="default">
      Start a playbook
    </Button>
  );
  return (
    <>
      <Loaded query={paged.query}>
        {({ items }) =>
          items.length > 0 ? (
            <Board sessions={items} />
          ) : (
            <Card>
              <Empty icon={IconLayoutKanban} title="No session is open" action={start}>
                Each run of a playbook is a session. Give a playbook stages, and its sessions move
                across this board.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      <Pager paged={paged} />
    </>
  );
}

function EndedSessions(filter: SessionFilter): ReactNode {
  return (
    <div style={{ overflowY: 'auto' }}>
      <PagedTable
        label="Sessions"
        paged={useSessions(filter)}
        to={({ id }) => `/sessions/${id}`}
        columns={[
          { header: 'Playbook', cell: ({ title }) => title },
          { header: 'About', wide: true, cell: (session) => <Subject session={session} /> },
          { header: 'Last stage', wide: true, cell: (session) => stageOf(session)?.name },
          { header: 'Grade', cell: (session) => <Score session={session} /> },
          { header: 'Ended', cell: ({ closedAt }) => closedAt && <RelativeTime time={closedAt} /> },
        ]}
        empty={<Empty icon={IconLayoutKanban} title={`No ${filter.status} sessions`} />}
      />
    </div>
  );
}

export function SessionsPage(): ReactNode {
  const { playbooks } = useClient();
  const [search, setSearch] = useSearchParams();
  const status = SESSION_STATUSES.find((one) => one === search.get('status')) ?? 'active';
  const playbookId = search.get('playbookId') || undefined;
  const show = (change: Record<string, string | null>): void => {
    const chosen = Object.entries({ status, playbookId, ...change }).filter(([, value]) => value);
    setSearch(chosen as [string, string][], { replace: true });
  };
  const { data } = useQuery({
    queryKey: ['playbooks', 'of-sessions'],
    queryFn: () => playbooks.list({ limit: 500 }),
  });
  return (
    <Page
      title="Sessions"
      fill
      actions={
        <>
          <Select
            size="xs"
            aria-label="Playbook"
            placeholder="All playbooks"
            searchable
            clearable
            clearButtonProps={{ 'aria-label': 'Show all playbooks' }}
            data={data?.items.map(({ id, name }) => ({ value: id, label: name }))}
            value={playbookId ?? null}
            onChange={(id) => show({ playbookId: id })}
          />
          <SegmentedControl
            size="xs"
            aria-label="Status"
            data={SESSION_STATUSES.map((value) => ({ value, label: LABELS[value] }))}
            value={status}
            onChange={(chosen) => show({ status: chosen })}
          />
        </>
      }
    >
      {status === 'active' ? (
        <OpenSessions playbookId={playbookId} />
      ) : (
        <EndedSessions key={status} playbookId={playbookId} status={status} />
      )}
    </Page>
  );
}
