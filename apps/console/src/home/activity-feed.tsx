import { Anchor, Card, Group, Stack, Text } from '@mantine/core';
import type { Activity } from '@playbus/contracts';
import {
  IconActivity,
  IconBook2,
  IconDatabase,
  IconInbox,
  IconPlayerPlay,
  type TablerIcon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useClient } from '../session/client';
import { Pager } from '../ui/pager';
import { RelativeTime } from '../ui/relative-time';
import { Empty, Loaded } from '../ui/states';
import { usePaged } from '../ui/use-paged';

const ICONS: [RegExp, TablerIcon][] = [
  [/^proposal\.|\.(requested|denied)$/, IconInbox],
  [/^run\./, IconPlayerPlay],
  [/^(entity|relation)/, IconDatabase],
  [/^(automation|playbook|definition)\./, IconBook2],
];

function Entry({ type, text, runId, subjectId, timestamp }: Activity): ReactNode {
  const Icon = ICONS.find(([pattern]) => pattern.test(type))?.[1] ?? IconActivity;
  const path = type.startsWith('proposal.') ? `/inbox/${subjectId}` : runId && `/runs/${runId}`;
  return (
    <Group component="li" gap="sm" wrap="nowrap" align="flex-start">
      <Icon
        size={16}
        stroke={1.7}
        color="var(--mantine-color-dimmed)"
        style={{ flex: 'none', marginTop: 2 }}
        aria-hidden
      />
      <Text component="div" size="sm" flex={1} lineClamp={2} style={{ overflowWrap: 'anywhere' }}>
        {path ? (
          <Anchor component={Link} to={path} inherit c="inherit">
            {text}
          </Anchor>
        ) : (
          text
        )}
      </Text>
      <Text size="xs" c="dimmed" mt={2}>
        <RelativeTime time={timestamp} />
      </Text>
    </Group>
  );
}

export function ActivityFeed(): ReactNode {
  const paged = usePaged(['activity'], useClient().lister<Activity>('activity'), 10);
  return (
    <>
      <Card>
        <Loaded query={paged.query}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={IconActivity} title="A quiet week">
                Runs, approvals and changes to records show here as they happen.
              </Empty>
            ) : (
              <Stack component="ul" gap="sm" m={0} p={0} aria-label="Activity">
                {items.map((item) => (
                  <Entry key={item.id} {...item} />
                ))}
              </Stack>
            )
          }
        </Loaded>
      </Card>
      <Pager paged={paged} />
    </>
  );
}
