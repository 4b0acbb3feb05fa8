import { Card, Grid, Stack } from '@mantine/core';
import { PlaybusError } from '@playbus/client';
import { type Entity, isJsonObject, type Json } from '@playbus/contracts';
import { IconDatabaseOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { client } from '../session/client';
import { Copyable, Facts, Note, Section } from '../tasks/parts';
import { TaskButton, TaskMenu } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import { JsonView } from '../ui/json-view';
import { Page } from '../ui/page';
import { RelativeTime } from '../ui/relative-time';
import { Empty, Loaded } from '../ui/states';
import { RecordButtons } from './buttons';
import { History } from './history';
import { kindPath } from './paths';
import { valueWords } from './properties';
import { deleteRecord, editRecord } from './record-tasks';
import { Relations, Roles, Runs } from './related';

const BACK = { to: '/records', label: 'Records' };

function shown(value: Json): ReactNode {
  const isNested = isJsonObject(value) || (Array.isArray(value) && value.some(isJsonObject));
  return isNested ? <JsonView value={value} maxHeight={240} /> : valueWords(value) || '–';
}

function Record({ record }: { record: Entity }): ReactNode {
  const { id, title, description, profileSlug, createdAt, updatedAt } = record;
  const properties = Object.entries(record.properties).sort(([one], [other]) =>
    one.localeCompare(other),
  );
  return (
    <Page
      title={title}
      description={description}
      back={{ to: kindPath(profileSlug), label: inWords(profileSlug) }}
      actions={
        <>
          <RecordButtons record={record} />
          <TaskButton task={editRecord(record)} />
          <TaskMenu of="this record" tasks={[deleteRecord(record)]} />
        </>
      }
    >
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: 7.5 }}>
          <Stack gap="lg">
            <Section title="Properties">
              <Card>
                {properties.length === 0 ? (
                  <Note>It has none yet. Edit it to add some.</Note>
                ) : (
                  <Facts of={properties.map(([name, value]) => [name, shown(value)])} />
                )}
              </Card>
            </Section>
            <Relations record={record} />
            <Roles id={id} />
            <Runs id={id} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4.5 }}>
          <Stack gap="lg">
            <Section title="About">
              <Card>
                <Facts
                  of={[
                    ['ID', <Copyable what="ID" value={id} />],
                    ['Created', <RelativeTime time={createdAt} />],
                    ['Changed', <RelativeTime time={updatedAt} />],
                  ]}
                />
              </Card>
            </Section>
            <Section title="History">
              <History id={id} />
            </Section>
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

/** A record that was deleted still has its history. */
function Missing({ id }: { id: string }): ReactNode {
  const last = useQuery({
    queryKey: ['entities', id, 'last'],
    queryFn: () => client.entities.history(id, { limit: 1 }),
  });
  const title = valueWords(last.data?.items[0]?.data.title);
  return (
    <Page
      title={title || 'Record'}
      back={BACK}
      description={title && 'This record has been deleted.'}
    >
      {last.error && (
        <Empty icon={IconDatabaseOff} title="There is no such record">
          It may be in another workspace.
        </Empty>
      )}
      {title && <History id={id} />}
    </Page>
  );
}

export function RecordPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useQuery({
    queryKey: ['entities', id, 'record'],
    queryFn: () => client.entities.get(id),
  });
  if (query.error instanceof PlaybusError && query.error.status === 404) return <Missing id={id} />;
  if (query.data) return <Record key={id} record={query.data} />;
  return (
    <Page title="Record" back={BACK}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
