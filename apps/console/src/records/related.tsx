import { Anchor } from '@mantine/core';
import type { Connection, Entity } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { client } from '../session/client';
import { menuColumn, Note, Nothing, Section, timeColumn } from '../tasks/parts';
import { TaskButton } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import { PagedTable } from '../ui/paged-table';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { recordPath } from './paths';
import { valueWords } from './properties';
import { relate, unrelate } from './record-tasks';

const PAGE = 10;

export function Relations({ record }: { record: Entity }): ReactNode {
  const paged = usePaged(
    ['entities', record.id, 'connections'],
    async (paging) => {
      const page = await client.entities.connections(record.id, paging);
      return { ...page, items: page.items.map((one) => ({ ...one, id: one.entity.id })) };
    },
    PAGE,
  );
  return (
    <Section title="Relations" action={<TaskButton task={relate(record)} size="xs" />}>
      <PagedTable
        label="Relations"
        paged={paged}
        to={({ id }) => recordPath(id)}
        columns={[
          { header: 'Record', cell: ({ entity }) => entity.title },
          { header: 'Kind', wide: true, cell: ({ entity }) => inWords(entity.profileSlug) },
          {
            header: 'Relation',
            cell: ({ relations }) =>
              relations.map(({ id, type, sourceEntityId }) => (
                <div key={id}>{sourceEntityId === record.id ? `${type} →` : `← ${type}`}</div>
              )),
          },
          menuColumn<Connection>(
            ({ entity }) => entity.title,
            ({ relations }) => relations.map(unrelate),
          ),
        ]}
        empty={<Nothing>It is related to no other record.</Nothing>}
      />
    </Section>
  );
}

/** Most records play none, and then show nothing. */
export function Roles({ id }: { id: string }): ReactNode {
  const paged = usePaged(
    ['entities', id, 'facets'],
    (paging) => client.entities.facets(id, paging),
    PAGE,
  );
  if (!paged.query.data?.total) return null;
  return (
    <Section title="Roles">
      <PagedTable
        label="Roles"
        paged={paged}
        columns={[
          {
            header: 'Role',
            cell: ({ slug, properties }) => (
              <>
                {inWords(slug)}
                {Object.entries(properties).map(([name, value]) => (
                  <Note key={name}>{`${name}: ${valueWords(value)}`}</Note>
                ))}
              </>
            ),
          },
          {
            header: 'Towards',
            cell: ({ contextEntityId: other }) =>
              other && (
                <Anchor component={Link} to={recordPath(other)} inherit>
                  Another record
                </Anchor>
              ),
          },
          { header: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
        ]}
        empty={null}
      />
    </Section>
  );
}

export function Runs({ id }: { id: string }): ReactNode {
  const paged = usePaged(
    ['runs', 'about', id],
    (paging) => client.runs.list({ subjectId: id, ...paging }),
    PAGE,
  );
  return (
    <Section title="Runs">
      <PagedTable
        label="Runs"
        paged={paged}
        to={(run) => `/runs/${run.id}`}
        columns={[
          { header: 'Name', cell: ({ name }) => name },
          { header: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
          timeColumn('Started', 'startedAt'),
        ]}
        empty={<Nothing>No run has been about this record.</Nothing>}
      />
    </Section>
  );
}
