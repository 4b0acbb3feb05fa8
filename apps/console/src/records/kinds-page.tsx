import { IconDatabase } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { client } from '../session/client';
import { timeColumn } from '../tasks/parts';
import { NewButton } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Empty } from '../ui/states';
import { usePaged } from '../ui/use-paged';
import { kindPath } from './paths';
import { createRecord } from './record-tasks';

export function KindsPage(): ReactNode {
  const paged = usePaged(['entities', 'kinds'], async (paging) => {
    const page = await client.entities.kinds(paging);
    return { ...page, items: page.items.map((kind) => ({ ...kind, id: kind.profileSlug })) };
  });
  return (
    <Page
      title="Records"
      description="What playbooks read and change, by kind."
      actions={<NewButton task={createRecord()} />}
    >
      <PagedTable
        label="Kinds"
        paged={paged}
        to={({ id }) => kindPath(id)}
        columns={[
          { header: 'Kind', cell: ({ id }) => inWords(id) },
          {
            header: 'Records',
            width: 140,
            cell: ({ count, hasMore }) => count.toLocaleString() + (hasMore ? '+' : ''),
          },
          timeColumn('Last added', 'lastCreatedAt'),
        ]}
        empty={
          <Empty icon={IconDatabase} title="No records yet">
            A record is a customer, an order or anything else that you keep track of. Add one here,
            through the API, or from a playbook.
          </Empty>
        }
      />
    </Page>
  );
}
