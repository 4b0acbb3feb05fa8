import { Button } from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useClient } from '../session/client';
import { PagedTable } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Empty } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';

export function LatestRuns(): ReactNode {
  return (
    <PagedTable
      label="Latest runs"
      paged={usePaged(['runs', 'latest'], useClient().runs.list, 8)}
      to={({ id }) => `/runs/${id}`}
      columns={[
        { header: 'Name', cell: ({ name }) => name },
        { header: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
        {
          header: 'Started',
          width: 90,
          wide: true,
          cell: ({ startedAt }) => <RelativeTime time={startedAt} />,
        },
      ]}
      empty={
        <Empty
          icon={IconPlayerPlay}
          title="Nothing has run yet"
          action={
            <Button component={Link} to="/playbooks" variant="default">
              Open the playbooks
            </Button>
          }
        >
          A run starts when an event meets a trigger, or when someone starts a playbook.
        </Empty>
      }
    />
  );
}
