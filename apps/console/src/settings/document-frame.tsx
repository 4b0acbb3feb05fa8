import { Alert } from '@mantine/core';
import type { Definition } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { client } from '../session/client';
import { useHandles } from '../tasks/names';
import { Note, Section, timeColumn } from '../tasks/parts';
import { TaskButton, TaskMenu } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Loaded } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { type Plural, restoreVersion, statusTasks } from './document-tasks';

export function descriptionOf({ description }: Definition): string | undefined {
  return typeof description === 'string' ? description : undefined;
}

function Versions({ plural, definition }: { plural: Plural; definition: Definition }): ReactNode {
  const handleOf = useHandles();
  const paged = usePaged(
    ['definitions', plural, definition.id, 'versions'],
    async (paging) => {
      const page = await client.documents(plural).versions(definition.id, paging);
      return { ...page, items: page.items.map((one) => ({ ...one, id: String(one.version) })) };
    },
    10,
  );
  return (
    <PagedTable
      label="Versions"
      paged={paged}
      columns={[
        {
          header: 'Version',
          cell: ({ version, restoredFrom }) =>
            restoredFrom ? `${version}, from ${restoredFrom}` : version,
        },
        { header: 'Saved by', cell: ({ savedBy }) => handleOf(savedBy) },
        timeColumn('Saved', 'savedAt'),
        {
          header: 'Actions',
          width: 100,
          cell: ({ version }) =>
            version === definition.version ? (
              <Note>Current</Note>
            ) : (
              definition.status !== 'archived' && (
                <TaskButton size="compact-xs" task={restoreVersion(plural, definition, version)} />
              )
            ),
        },
      ]}
      empty={null}
    />
  );
}

/** The page of one definition: its heading, its problems and its versions, around what its kind shows. */
export function DocumentFrame(props: {
  plural: Plural;
  edit(definition: Definition): ReactNode;
  children(definition: Definition): ReactNode;
}): ReactNode {
  const { plural, edit, children } = props;
  const { id = '' } = useParams();
  const query = useQuery({
    queryKey: ['definitions', plural, id],
    queryFn: () => client.documents(plural).get(id),
  });
  const found = query.data;
  return (
    <Page
      title={found?.name ?? inWords(plural)}
      description={found && descriptionOf(found)}
      badge={found && <StatusBadge status={found.status} />}
      back={{ to: `/settings/${plural}`, label: inWords(plural) }}
      actions={
        found &&
        found.status !== 'archived' && (
          <>
            {edit(found)}
            <TaskMenu of={found.name} tasks={statusTasks(plural, found)} />
          </>
        )
      }
    >
      <Loaded query={query}>
        {(definition) => (
          <>
            {definition.problems.map(({ severity, message, hint }, index) => (
              <Alert key={index} color={severity === 'error' ? 'red' : 'yellow'}>
                When it was last saved: {message} {hint}
              </Alert>
            ))}
            {children(definition)}
            <Section title="Versions">
              <Versions plural={plural} definition={definition} />
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}
