import { Accordion, Badge, Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import type { Definition, VersionSummary } from '@playbus/contracts';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { client } from '../../session/client';
import { confirm } from '../../ui/confirm';
import { RelativeTime } from '../../ui/relative-time';
import { Failure, Loaded, Loading } from '../../ui/states';
import { TextDifference } from '../../ui/text-difference';
import { useAction } from '../../ui/use-action';
import { useEditor } from '../editing/editor';
import { pathOf, readVersion } from '../editing/stored';

export function VersionsPanel(): ReactNode {
  const { definition } = useEditor();
  const [opened, setOpened] = useState<string | null>(null);
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['versions', definition.id, definition.version],
    queryFn: ({ pageParam: cursor }) =>
      client.page<VersionSummary>(`${pathOf(definition)}/versions`, 'versions', { cursor }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
  });
  if (!data) return error ? <Failure error={error} retry={refetch} /> : <Loading />;
  return (
    <Stack>
      <Accordion
        value={opened}
        onChange={setOpened}
        styles={{ content: { padding: '0 0 12px' }, control: { paddingInline: 4 } }}
      >
        {data.pages
          .flatMap(({ items }) => items)
          .map(({ version, savedAt, restoredFrom }) => (
            <Accordion.Item key={version} value={String(version)}>
              <Accordion.Control>
                <Group gap="xs" component="span">
                  <Text span size="sm" fw={600}>
                    Version {version}
                  </Text>
                  {version === definition.version && <Badge component="span">Current</Badge>}
                  <Text span size="xs" c="dimmed">
                    <RelativeTime time={savedAt} />
                    {restoredFrom !== null && `, restored from ${restoredFrom}`}
                  </Text>
                </Group>
              </Accordion.Control>
              <Accordion.Panel>
                {opened === String(version) && <Version version={version} />}
              </Accordion.Panel>
            </Accordion.Item>
          ))}
      </Accordion>
      {hasNextPage && (
        <Button variant="default" size="xs" onClick={() => fetchNextPage()}>
          Show older versions
        </Button>
      )}
    </Stack>
  );
}

function Version({ version }: { version: number }): ReactNode {
  const { definition, text, isDirty, readOnly, discard } = useEditor();
  const [against, setAgainst] = useState('previous');
  const texts = useQuery({
    queryKey: ['version-texts', definition.id, version],
    queryFn: () =>
      Promise.all([
        version > 1 ? readVersion(definition, version - 1) : '',
        readVersion(definition, version),
      ]),
    staleTime: Infinity,
  });
  const restore = useAction(
    () =>
      client.post<Definition>(`${pathOf(definition)}/versions/${version}/restore`, {
        version: definition.version,
      }),
    {
      done: (saved) => `Restored as version ${saved.version}.`,
      refresh: [`${definition.kind}s`],
      onSuccess: discard,
    },
  );
  const ask = async (): Promise<void> => {
    const message = `It is saved as the next version.${isDirty ? ' Your unsaved changes are discarded.' : ''}`;
    if (
      await confirm({
        title: `Restore version ${version}?`,
        message,
        action: 'Restore',
        danger: isDirty,
      })
    )
      restore.mutate();
  };
  const choices = [
    { value: 'previous', label: 'What it changed' },
    { value: 'editor', label: 'Changes since' },
  ];
  return (
    <Stack gap="xs">
      <SegmentedControl
        size="xs"
        data={choices}
        value={against}
        onChange={setAgainst}
        aria-label="Compare"
      />
      <Loaded query={texts}>
        {([before, own]) =>
          against === 'editor' ? (
            <TextDifference before={own} after={text} />
          ) : (
            <TextDifference before={before} after={own} />
          )
        }
      </Loaded>
      {!readOnly && version !== definition.version && (
        <Button variant="default" size="xs" loading={restore.isPending} onClick={ask}>
          Restore this version
        </Button>
      )}
    </Stack>
  );
}
