import { Badge, Card } from '@mantine/core';
import { INBOUND_OUTCOMES, type WebhookScheme, type WebhookSourceView } from '@playbus/contracts';
import { IconWebhook } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { EventLink } from '../events/events-frame';
import { client } from '../session/client';
import { Copyable, Facts, Note, Nothing, Section, timeColumn, useNarrowing } from '../tasks/parts';
import { type Field, task, type Task } from '../tasks/task';
import { TaskButton } from '../tasks/task-buttons';
import { usePolling } from '../tasks/use-polling';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Loaded } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { ListPage, shownOnce } from './list-page';

const SCHEMES: Record<WebhookScheme, string> = {
  hmac: 'HMAC-SHA256',
  github: 'GitHub',
  stripe: 'Stripe',
  slack: 'Slack',
  standard: 'Standard Webhooks',
};
const COLOURS = { accepted: 'green', duplicate: 'gray', ping: 'gray', refused: 'red' };
const OVERLAPS = [
  { value: '0', label: 'No longer' },
  { value: '3600', label: 'For an hour' },
  { value: '86400', label: 'For 24 hours' },
  { value: '604800', label: 'For 7 days' },
];
const SECRET: Field = {
  name: 'secret',
  label: 'Signing secret',
  type: 'password',
  description: 'Stripe and Slack issue their own. Leave it empty to have one made.',
};
const refresh = ['webhook_sources'];

const reveal = ({ url, secret }: WebhookSourceView & { secret: string }): ReactNode =>
  shownOnce({ URL: url, Secret: secret });

const statusOf = ({ revokedAt }: WebhookSourceView): ReactNode => (
  <StatusBadge status={revokedAt ? 'revoked' : 'active'} />
);

const NEW_SOURCE = task({
  label: 'New source',
  action: 'Create',
  initial: { name: '', scheme: 'hmac' as WebhookScheme, secret: '' },
  fields: [
    {
      name: 'name',
      label: 'Name',
      required: true,
      description: 'Triggers name it as their source.',
    },
    {
      name: 'scheme',
      label: 'Scheme',
      type: 'choice',
      required: true,
      options: Object.entries(SCHEMES).map(([value, label]) => ({ value, label })),
    },
    SECRET,
  ],
  perform: ({ secret, ...source }) =>
    client.webhookSources.create({ ...source, secret: secret || undefined }),
  refresh,
  reveal,
});

function sourceTasks({ id, name, revokedAt }: WebhookSourceView): Task[] {
  if (revokedAt) return [];
  return [
    task({
      label: 'Rotate the secret',
      action: 'Rotate',
      initial: { secret: '', overlap: '86400' },
      fields: [
        SECRET,
        {
          name: 'overlap',
          label: 'The old secret works',
          type: 'choice',
          required: true,
          options: OVERLAPS,
        },
      ],
      perform: ({ secret, overlap }) =>
        client.webhookSources.rotate(id, {
          secret: secret || undefined,
          overlapSeconds: Number(overlap),
        }),
      refresh,
      reveal,
    }),
    {
      label: 'Revoke',
      title: `Revoke "${name}"?`,
      note: 'Every delivery to its URL is refused from now on. This cannot be undone.',
      danger: true,
      perform: () => client.webhookSources.revoke(id),
      done: 'Revoked.',
      refresh,
    },
  ];
}

export function SourcesPage(): ReactNode {
  return (
    <ListPage
      title="Webhook sources"
      description="A URL and a signing secret for each outside sender. What it sends becomes events."
      queryKey={refresh}
      read={client.webhookSources.list}
      name={{ of: ({ name }) => name, note: ({ scheme }) => SCHEMES[scheme] }}
      to={({ id }) => `/settings/sources/${id}`}
      columns={[{ header: 'Status', cell: statusOf }, timeColumn('Created', 'createdAt')]}
      create={NEW_SOURCE}
      tasks={sourceTasks}
      empty={{
        icon: IconWebhook,
        title: 'No sources yet',
        children: 'Let GitHub, Stripe, Slack or a script of yours start runs.',
      }}
    />
  );
}

function Deliveries({ id }: { id: string }): ReactNode {
  const [outcome, narrowing] = useNarrowing('outcome', INBOUND_OUTCOMES);
  const paged = usePaged(['accepted_deliveries', id, outcome], (paging) =>
    client.webhookSources.deliveries(id, { outcome, ...paging }),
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
            cell: ({ event, eventId, reason, deliveryId }) => (
              <>
                {eventId ? <EventLink id={eventId}>{event ?? 'Unnamed'}</EventLink> : event}
                {reason ? <div>{reason}</div> : <Note>{deliveryId}</Note>}
              </>
            ),
          },
          {
            header: 'Outcome',
            width: 110,
            cell: (one) => (
              <Badge color={COLOURS[one.outcome]} miw="max-content">
                {inWords(one.outcome)}
              </Badge>
            ),
          },
          timeColumn('Received', 'createdAt'),
        ]}
        empty={
          <Nothing>
            {outcome ? 'None has had this outcome.' : 'Nothing has come to its URL yet.'}
          </Nothing>
        }
      />
    </Section>
  );
}

export function SourcePage(): ReactNode {
  const { id = '' } = useParams();
  const query = useQuery({
    queryKey: [...refresh, id],
    queryFn: () => client.webhookSources.get(id),
  });
  const source = query.data;
  return (
    <Page
      title={source?.name ?? 'Webhook source'}
      badge={source && statusOf(source)}
      back={{ to: '/settings/sources', label: 'Webhook sources' }}
      actions={
        source && sourceTasks(source).map((one) => <TaskButton key={one.label} task={one} />)
      }
    >
      <Loaded query={query}>
        {({ url, scheme, rotatedAt, previousSecretExpiresAt: until }) => (
          <>
            <Card>
              <Facts
                of={[
                  ['URL', <Copyable what="URL" value={url} />],
                  ['Scheme', SCHEMES[scheme]],
                  ['Rotated', rotatedAt && <RelativeTime time={rotatedAt} />],
                  [
                    'Old secret',
                    until &&
                      Date.parse(until) > Date.now() &&
                      `Works until ${new Date(until).toLocaleString()}`,
                  ],
                ]}
              />
            </Card>
            <Deliveries id={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
