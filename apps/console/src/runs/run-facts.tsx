import { Group, Stack } from '@mantine/core';
import type { Run } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { Fields, Part } from '../inbox/fields';
import { useNames } from '../inbox/use-names';
import { useClient } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { JsonView } from '../ui/json-view';
import { link } from '../ui/link';
import { Pager } from '../ui/pager';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { Conversation } from './conversation';
import { tokenWords } from './transcript';

/** What belongs to the whole run, and to none of its steps. */
export function RunFacts({ run }: { run: Run }): ReactNode {
  const { id, trigger, variables, parentRunId, sessionId, eventId, subjectId, usage } = run;
  const nameOf = useNames();
  const seesEvents = hasRole(useMe(), 'developer');
  return (
    <Stack gap="md">
      <Fields
        of={[
          ['Error', run.error],
          ['Message', run.message],
          ['Started', new Date(run.startedAt).toLocaleString()],
          ['Started by', typeof trigger.user_id === 'string' && nameOf(trigger.user_id)],
          [
            'Event',
            eventId && seesEvents
              ? link(`/events/${encodeURIComponent(eventId)}`, eventId)
              : eventId,
          ],
          [
            'Subject',
            subjectId && link(`/runs?subjectId=${encodeURIComponent(subjectId)}`, subjectId),
          ],
          ['Parent', parentRunId && link(`/runs/${parentRunId}`, 'The run that started it')],
          ['Session', sessionId && link(`/sessions/${sessionId}`, 'Open the session')],
          ['Actions', link(`/inbox/log?run=${id}`, 'Open the action log')],
          ['Tokens', usage && tokenWords(usage)],
          ['Id', id],
        ]}
      />
      <Offspring id={id} />
      <Conversation title="Conversation" lines={run.conversation} />
      {Object.keys(variables).length > 0 && (
        <Part title="Variables">
          <JsonView value={variables} maxHeight={260} />
        </Part>
      )}
      <Part title="Trigger">
        <JsonView value={trigger} />
      </Part>
    </Stack>
  );
}

function Offspring({ id }: { id: string }): ReactNode {
  const { runs, proposals } = useClient();
  const children = usePaged(
    ['runs', 'children', id],
    (paging) => runs.list({ parentRunId: id, ...paging }),
    10,
  );
  const filed = usePaged(
    ['proposals', 'of-run', id],
    (paging) => proposals.list({ runId: id, status: 'all', ...paging }),
    10,
  );
  const lists = [
    {
      title: 'Child runs',
      paged: children,
      lines: children.query.data?.items.map((one) => ({
        ...one,
        to: `/runs/${one.id}`,
        label: one.name,
      })),
    },
    {
      title: 'Proposals',
      paged: filed,
      lines: filed.query.data?.items.map((one) => ({
        ...one,
        to: `/inbox/${one.id}`,
        label: one.summary,
      })),
    },
  ];
  return lists.map(
    ({ title, paged, lines = [] }) =>
      lines.length > 0 && (
        <Part key={title} title={title}>
          {lines.map(({ to, label, status }) => (
            <Group key={to} justify="space-between" wrap="nowrap" gap="xs">
              {link(to, label)}
              <StatusBadge status={status} />
            </Group>
          ))}
          <Pager paged={paged} />
        </Part>
      ),
  );
}
