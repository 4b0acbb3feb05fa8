import { Anchor, Card, Group, Stack, Text } from '@mantine/core';
import {
  type EntityRevision,
  isJsonObject,
  type Json,
  type JsonObject,
  ownValue,
} from '@playbus/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { client } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { useHandles } from '../tasks/names';
import { Note } from '../tasks/parts';
import { Pager } from '../ui/pager';
import { RelativeTime } from '../ui/relative-time';
import { Loaded } from '../ui/states';
import { usePaged } from '../ui/use-paged';
import { valueWords } from './properties';

const VERBS: Record<string, string> = { create: 'Created', update: 'Changed', delete: 'Deleted' };
const LONGEST = 120;

const objectOr = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});

function brief(value: Json | undefined): string {
  const words = valueWords(value) || 'nothing';
  return words.length > LONGEST ? `${words.slice(0, LONGEST)}…` : words;
}

/** A property that is named like one of the event's own keys is under `shadowed`, on both sides. */
function changesIn(data: JsonObject): [name: string, before: string, after: string][] {
  const { shadowed, ...previous } = objectOr(data.previous);
  const compare = (before: JsonObject, after: JsonObject): [string, string, string][] =>
    Object.entries(before).map(([name, value]) => [
      name,
      brief(value),
      brief(ownValue(after, name)),
    ]);
  return [...compare(previous, data), ...compare(objectOr(shadowed), objectOr(data.shadowed))];
}

function Revision({
  id,
  type,
  data,
  userId,
  cause,
  timestamp,
  imported,
}: EntityRevision): ReactNode {
  const handle = useHandles()(userId);
  const time = <RelativeTime time={timestamp} />;
  return (
    <li>
      <Group justify="space-between" wrap="nowrap" align="baseline">
        <Text size="sm" fw={500}>
          {VERBS[type.split('.')[1] ?? ''] ?? type}
          {cause ? (
            <>
              {' by '}
              <Anchor component={Link} to={`/runs/${cause.runId}`} inherit>
                a run
              </Anchor>
            </>
          ) : imported ? (
            ', as imported'
          ) : (
            handle && ` by ${handle}`
          )}
        </Text>
        <Note>
          {hasRole(useMe(), 'developer') ? (
            <Anchor component={Link} to={`/events/${encodeURIComponent(id)}`} inherit c="dimmed">
              {time}
            </Anchor>
          ) : (
            time
          )}
        </Note>
      </Group>
      {changesIn(data).map(([name, before, after], index) => (
        <Note key={index}>
          {name}: <del>{before}</del> →{' '}
          <Text component="ins" inherit td="none" c="var(--mantine-color-text)">
            {after}
          </Text>
        </Note>
      ))}
    </li>
  );
}

export function History({ id }: { id: string }): ReactNode {
  const paged = usePaged(
    ['entities', id, 'history'],
    (paging) => client.entities.history(id, paging),
    10,
  );
  return (
    <>
      <Card>
        <Loaded query={paged.query}>
          {({ items }) => (
            <Stack
              component="ol"
              aria-label="History"
              gap="sm"
              m={0}
              p={0}
              style={{ listStyle: 'none' }}
            >
              {items.map((revision) => (
                <Revision key={revision.id} {...revision} />
              ))}
            </Stack>
          )}
        </Loaded>
      </Card>
      <Pager paged={paged} />
    </>
  );
}
