import { Anchor, Badge, Button, Card, Group, Switch, Text } from '@mantine/core';
import type { Notification } from '@playbus/contracts';
import { IconBell } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useClient } from '../session/client';
import { RelativeTime } from '../ui/relative-time';
import { Empty } from '../ui/states';
import { useAction } from '../ui/use-action';
import { usePaged } from '../ui/use-paged';
import { CardList } from './card-list';
import { Verbatim } from './fields';

const refresh = ['notifications'];
/** A notice names a command for readers in a terminal. Here its link does that job. */
const COMMAND_HINT = /\n+To [a-z ]+: playbus [a-z ]+ [\da-f-]{36}$/m;

export function Notifications(): ReactNode {
  const { notifications } = useClient();
  const [isUnread, setUnread] = useState(false);
  const paged = usePaged(
    ['notifications', 'inbox', isUnread],
    (paging) => notifications.list({ ...paging, status: isUnread ? 'unread' : 'all' }),
    30,
  );
  const readAll = useAction(() => notifications.markAllRead(), { refresh });
  return (
    <CardList
      paged={paged}
      tools={
        <Group justify="space-between">
          <Switch label="Unread only" checked={isUnread} onChange={() => setUnread(!isUnread)} />
          <Button
            size="xs"
            variant="default"
            loading={readAll.isPending}
            onClick={() => readAll.mutate()}
          >
            Mark all as read
          </Button>
        </Group>
      }
      empty={
        <Empty icon={IconBell} title={isUnread ? 'You have read them all' : 'No notifications'}>
          Playbooks can notify you, and Playbus does when a run of yours fails or needs you.
        </Empty>
      }
    >
      {(notification) => <Notice key={notification.id} {...notification} />}
    </CardList>
  );
}

/** A link is a flow's text, so only a path here or a web address is followed. */
function targetOf({ link, runId }: Notification): string | undefined {
  if (link && /^(\/(?![/\\])|https?:\/\/)\S*$/i.test(link)) return link;
  return runId ? `/runs/${runId}` : undefined;
}

function Notice(notification: Notification): ReactNode {
  const { id, title, body, readAt, createdAt } = notification;
  const { notifications } = useClient();
  const read = useAction(() => notifications.markRead(id), { refresh });
  const to = targetOf(notification);
  const text = (to ? body.replace(COMMAND_HINT, '') : body).trim();
  return (
    <Card component="article" py="sm">
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <Text size="sm" fw={readAt ? 400 : 600} flex={1}>
          {title}
        </Text>
        {!readAt && <Badge miw="max-content">New</Badge>}
        <Text size="xs" c="dimmed" mt={2}>
          <RelativeTime time={createdAt} />
        </Text>
      </Group>
      <Text component="div" size="sm" c="dimmed">
        <Verbatim>{!title.endsWith(text) && text}</Verbatim>
      </Text>
      <Group gap="md" mt={4}>
        {to && (
          <Anchor
            component={Link}
            to={to}
            size="xs"
            target={to.startsWith('/') ? undefined : '_blank'}
            rel="noreferrer"
            onClick={() => readAt ?? read.mutate()}
          >
            {to.startsWith('/') ? 'Open' : to}
          </Anchor>
        )}
        {!readAt && (
          <Anchor component="button" size="xs" c="dimmed" onClick={() => read.mutate()}>
            Mark as read
          </Anchor>
        )}
      </Group>
    </Card>
  );
}
