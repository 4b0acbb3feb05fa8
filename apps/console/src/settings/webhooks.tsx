import { Card } from '@mantine/core';
import {
  counted,
  DELIVERY_STATUSES,
  type WebhookDelivery,
  type WebhookSubscription,
} from '@playbus/contracts';
import { IconSend } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { EventLink } from '../events/events-frame';
import { client } from '../session/client';
import {
  Facts,
  menuColumn,
  Note,
  Nothing,
  Section,
  timeColumn,
  useNarrowing,
} from '../tasks/parts';
import { task, type Task } from '../tasks/task';
import { TaskButton } from '../tasks/task-buttons';
import { usePolling } from '../tasks/use-polling';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Loaded } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { ListPage, shownOnce, whole } from './list-page';

const refresh = ['webhooks'];

/** Its path is often a credential, so headings and lists leave that out. */
const hostOf = ({ url }: WebhookSubscription): string => new URL(url).host;

const statusOf = ({ active }: WebhookSubscription): ReactNode => (
  <StatusBadge status={active ? 'active' : 'gone'} />
);

const NEW_WEBHOOK = task({
  label: 'New webhook',
  action: 'Create',
  initial: { url: '', eventTypes: [] as string[] },
  fields: [
    { name: 'url', label: 'URL', required: true, placeholder: 'https://' },
    {
      name: 'eventTypes',
      label: 'Events',
      type: 'tags',
      required: true,
      description: 'Types or patterns, such as order.* or run.finish.completed.',
    },
  ],
  perform: ({ url, eventTypes }) => client.webhooks.create({ url: url.trim(), eventTypes }),
  refresh,
  reveal: ({ secret }) => shownOnce({ Secret: secret }, 'It signs each delivery.'),
});

function remove(webhook: WebhookSubscription): Task {
  return {
    label: 'Delete',
    title: `Stop sending to ${hostOf(webhook)}?`,
    note: 'What has not been delivered yet is dropped.',
    danger: true,
    perform: () => client.webhooks.remove(webhook.id),
    done: 'Deleted.',
    refresh,
    leadsTo: () => '/settings/webhooks',
  };
}

export function WebhooksPage(): ReactNode {
  return (
    <ListPage
      title="Outgoing webhooks"
      description="Events sent to a URL of yours, signed, and tried again if it fails."
      queryKey={refresh}
      read={async () => whole(await client.webhooks.list())}
      name={{ header: 'Receiver', of: hostOf, note: ({ eventTypes }) => eventTypes.join(', ') }}
      to={({ id }) => `/settings/webhooks/${id}`}
      columns={[{ header: 'Status', cell: statusOf }, timeColumn('Created', 'createdAt')]}
      create={NEW_WEBHOOK}
      tasks={(webhook) => [remove(webhook)]}
      empty={{
        icon: IconSend,
        title: 'No webhooks yet',
        children: 'Tell another system when something happens here.',
      }}
    />
  );
}

function lastAttempt({ attempts, nextAttemptAt }: WebhookDelivery): ReactNode {
  const last = attempts.at(-1);
  return (
    <Note>
      {last &&
        `${counted(attempts.length, 'attempt')}: ${last.error ?? `answered ${last.responseStatus}`}`}
      {nextAttemptAt && (
        <div>
          Next <RelativeTime time={nextAttemptAt} />
        </div>
      )}
    </Note>
  );
}

function retry({ id, subscriptionId, status }: WebhookDelivery): Task[] {
  const perform = (): Promise<unknown> => client.webhooks.retry(subscriptionId, id);
  return status === 'delivered'
    ? []
    : [{ label: 'Retry now', perform, refresh: ['webhook_deliveries'] }];
}

function Deliveries({ id }: { id: string }): ReactNode {
  const [status, narrowing] = useNarrowing('status', DELIVERY_STATUSES);
  const paged = usePaged(['webhook_deliveries', id, status], (paging) =>
    client.webhooks.deliveries(id, { status, ...paging }),
  );
  usePolling(paged);
  return (
    <Section title="Deliveries" action={narrowing}>
      <PagedTable
        label="Deliveries"
        paged={paged}
        columns={[
          {
            header: 'Event',
            cell: (delivery) => (
              <>
                <EventLink id={delivery.eventId}>{delivery.eventType}</EventLink>
                {lastAttempt(delivery)}
              </>
            ),
          },
          {
            header: 'Status',
            width: 110,
            cell: (delivery) => <StatusBadge status={delivery.status} />,
          },
          timeColumn('Queued', 'createdAt'),
          menuColumn(({ eventType }) => eventType, retry),
        ]}
        empty={<Nothing>{status ? 'None has this status.' : 'No event has matched yet.'}</Nothing>}
      />
    </Section>
  );
}

export function WebhookPage(): ReactNode {
  const { id } = useParams();
  const query = useQuery({ queryKey: [...refresh, 'all'], queryFn: () => client.webhooks.list() });
  const webhook = query.data?.find((one) => one.id === id);
  return (
    <Page
      title={webhook ? hostOf(webhook) : 'Outgoing webhook'}
      badge={webhook && statusOf(webhook)}
      back={{ to: '/settings/webhooks', label: 'Outgoing webhooks' }}
      actions={webhook && <TaskButton task={remove(webhook)} />}
    >
      <Loaded query={query}>
        {() =>
          webhook ? (
            <>
              <Card>
                <Facts
                  of={[
                    ['URL', webhook.url],
                    ['Events', webhook.eventTypes.join(', ')],
                    [
                      'Stopped',
                      !webhook.active && 'The receiver answered 410, so nothing more is sent.',
                    ],
                  ]}
                />
              </Card>
              <Deliveries id={webhook.id} />
            </>
          ) : (
            <Nothing>There is no such webhook.</Nothing>
          )
        }
      </Loaded>
    </Page>
  );
}
