import { Button, Modal } from '@mantine/core';
import { useDisclosure, useInterval } from '@mantine/hooks';
import { counted } from '@playbus/contracts';
import { IconFlask, IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useClient } from '../session/client';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Empty } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { StartForm } from './start';
import { versionWords } from './words';

const REFRESH_MS = 3000;

export function ListPage(): ReactNode {
  const { simulations } = useClient();
  const paged = usePaged(['simulations', 'list'], (paging) => simulations.list(paging));
  // A simulation moves on without an event.
  useInterval(() => document.hidden || paged.query.refetch({ cancelRefetch: false }), REFRESH_MS, {
    autoInvoke: true,
  });
  const [opened, { open, close }] = useDisclosure();
  return (
    <Page
      title="Simulations"
      description="What a playbook would have done to your real past, with nothing sent or changed."
      actions={
        <Button leftSection={<IconPlus size={16} aria-hidden />} onClick={open}>
          New simulation
        </Button>
      }
    >
      <PagedTable
        label="Simulations"
        paged={paged}
        to={({ id }) => `/simulations/${id}`}
        columns={[
          { header: 'Name', cell: ({ definition }) => definition.name },
          { header: 'Of', wide: true, cell: ({ definition }) => versionWords(definition) },
          { header: 'Period', wide: true, cell: ({ days }) => counted(days, 'day') },
          { header: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
          { header: 'Started', cell: ({ createdAt }) => <RelativeTime time={createdAt} /> },
        ]}
        empty={
          <Empty
            icon={IconFlask}
            title="Try a playbook before it goes live"
            action={
              <Button variant="default" onClick={open}>
                Choose a playbook
              </Button>
            }
          >
            See how often it would have fired, read each draft, and find the day on which it would
            have written forty times to one customer.
          </Empty>
        }
      />
      <Modal opened={opened} onClose={close} title="New simulation">
        <StartForm />
      </Modal>
    </Page>
  );
}
