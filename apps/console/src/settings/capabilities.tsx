import { Badge, Button, Card, Group, SimpleGrid, Switch, Text } from '@mantine/core';
import { type Definition, isJsonObject, type VerbInfo } from '@playbus/contracts';
import { IconPlug, IconSearch } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Prose } from '../editor/forms/prose';
import { client } from '../session/client';
import { ParameterInput } from '../tasks/parameter-input';
import { Note, Nothing, Section, timeColumn, useParameter } from '../tasks/parts';
import { useStartTask } from '../tasks/task';
import { TaskButton } from '../tasks/task-buttons';
import { type Column, PagedTable } from '../ui/paged-table';
import { Loaded } from '../ui/states';
import { useAction } from '../ui/use-action';
import { usePaged } from '../ui/use-paged';
import {
  CAPABILITY_TOPICS,
  capabilityPath,
  declare,
  install,
  readSource,
  switchVerbs,
} from './capability-tasks';
import { descriptionOf, DocumentFrame } from './document-frame';
import { statusTasks } from './document-tasks';
import { ListPage, nameColumn, type Naming, whole } from './list-page';

type Verb = VerbInfo & { id: string };

const withId = (verb: VerbInfo): Verb => ({ ...verb, id: `${verb.capability} ${verb.name}` });

function VerbSwitch({ verb }: { verb: Verb }): ReactNode {
  const start = useStartTask();
  if (verb.source === 'builtin') return <Note>Always</Note>;
  return (
    <Switch
      aria-label={`Enable ${verb.name}`}
      checked={verb.enabled}
      onChange={() => start(switchVerbs(verb.capability, [verb], !verb.enabled))}
    />
  );
}

const VERB_NAME: Naming<Verb> = {
  header: 'Verb',
  of: ({ name }) => name,
  note: ({ description }) => <Prose text={description} />,
};

const VERB_COLUMNS: Column<Verb>[] = [
  {
    header: 'Parameters',
    wide: true,
    width: 220,
    cell: ({ parameters: { properties } }) => (
      <Note>{Object.keys(isJsonObject(properties) ? properties : {}).join(', ')}</Note>
    ),
  },
  {
    header: 'Effect',
    cell: ({ risk }) => (
      <Badge color={risk === 'read' ? 'gray' : 'orange'} miw="max-content">
        {risk === 'read' ? 'Reads' : 'Writes'}
      </Badge>
    ),
  },
  { header: 'Enabled', width: 76, cell: (verb) => <VerbSwitch verb={verb} /> },
];

function Catalogue(): ReactNode {
  const query = useQuery({
    queryKey: ['catalogue'],
    queryFn: () => client.capabilities.catalogue(),
  });
  return (
    <Loaded query={query}>
      {({ catalogue }) => (
        <SimpleGrid cols={{ base: 1, md: 3 }}>
          {catalogue.map((entry) => (
            <Card key={entry.key} role="group" aria-label={entry.key}>
              <Text fw={600} size="sm">
                {entry.key}
              </Text>
              <Text size="xs" c="dimmed" flex={1} mt={2} mb="sm">
                {entry.description}
              </Text>
              <TaskButton task={install(entry)} size="xs" w="fit-content" />
            </Card>
          ))}
        </SimpleGrid>
      )}
    </Loaded>
  );
}

export function CapabilitiesPage(): ReactNode {
  return (
    <ListPage<Definition>
      title="Capabilities"
      description="Sets of verbs for steps and agents: HTTP calls, or the tools of an MCP server."
      queryKey={['definitions', 'capabilities']}
      read={(paging) => client.capabilities.list(paging)}
      name={{ of: ({ name }) => name, note: descriptionOf }}
      to={capabilityPath}
      columns={[
        { header: 'Kind', width: 110, cell: ({ url }) => (url ? 'MCP server' : 'HTTP') },
        timeColumn('Changed', 'updatedAt'),
      ]}
      create={declare()}
      tasks={(capability) => statusTasks('capabilities', capability)}
      empty={{
        icon: IconPlug,
        title: 'None is installed',
        children: 'Take one from the catalogue, or declare your own.',
      }}
    >
      <Section title="Catalogue">
        <Catalogue />
      </Section>
    </ListPage>
  );
}

function OwnVerbs({ id, version, url }: Definition): ReactNode {
  const paged = usePaged(['capability_states', id, version], async () =>
    whole((await client.capabilities.verbsOf(id)).verbs.map(withId)),
  );
  const verbs = paged.query.data?.items ?? [];
  const off = verbs.filter(({ enabled }) => !enabled);
  const reimport = useAction(() => client.capabilities.import(id), {
    done: 'The tools are as the server lists them now.',
    refresh: CAPABILITY_TOPICS,
  });
  return (
    <Section
      title="Verbs"
      action={
        <Group gap="xs" justify="flex-end">
          {Boolean(url) && (
            <Button
              variant="default"
              size="xs"
              loading={reimport.isPending}
              onClick={() => reimport.mutate()}
            >
              Import tools
            </Button>
          )}
          {off.length < verbs.length && (
            <TaskButton size="xs" task={switchVerbs(id, verbs, false)} />
          )}
          {off.length > 0 && <TaskButton size="xs" task={switchVerbs(id, off, true)} />}
        </Group>
      }
    >
      <PagedTable
        label="Verbs"
        paged={paged}
        columns={[nameColumn(VERB_NAME), ...VERB_COLUMNS]}
        empty={<Nothing>{url ? 'Import its tools to see them here.' : 'It has no verbs.'}</Nothing>}
      />
    </Section>
  );
}

export function CapabilityPage(): ReactNode {
  const start = useStartTask();
  const edit = useAction(async (one: Definition) => start(declare(one, await readSource(one))));
  return (
    <DocumentFrame
      plural="capabilities"
      edit={(capability) => (
        <Button variant="default" onClick={() => edit.mutate(capability)}>
          Edit
        </Button>
      )}
    >
      {(capability) => capability.status !== 'archived' && <OwnVerbs {...capability} />}
    </DocumentFrame>
  );
}

export function VerbsPage(): ReactNode {
  const [q] = useParameter('q');
  return (
    <ListPage
      title="Verbs"
      description="Everything that a step or an agent can do here."
      queryKey={['capability_states', 'verbs', q]}
      read={async (paging) => {
        const page = await client.capabilities.verbs({ q: q || undefined, ...paging });
        return { ...page, items: page.items.map(withId) };
      }}
      above={
        <ParameterInput
          isSearch
          name="q"
          label="Search"
          placeholder="Search verbs"
          leftSection={<IconSearch size={15} />}
          maw={360}
        />
      }
      name={VERB_NAME}
      columns={VERB_COLUMNS}
      empty={{ icon: IconSearch, title: 'No verb matches' }}
    />
  );
}
