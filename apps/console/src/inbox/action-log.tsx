import { Anchor, Drawer, Group, Select, Stack, Text } from '@mantine/core';
import { ACTION_OUTCOMES, isJsonObject, type LoggedAction } from '@playbus/contracts';
import { IconHistory } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useClient } from '../session/client';
import { useSetFilter } from '../tasks/parts';
import { link } from '../ui/link';
import { PagedTable } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Empty, Loaded } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { ActionView } from './actions/action-view';
import { UndoButton } from './actions/undo-button';
import { labelOf, verbInWords } from './actions/words';
import { Fields } from './fields';
import { SearchBox } from './search-box';
import { useNames } from './use-names';

/** A search takes a long log in stretches. One page goes through this many that have no match. */
const MOST_STRETCHES = 20;

function gistOf({ args, recipients }: LoggedAction): string {
  const { subject, title, message, name, url, playbook, id } = isJsonObject(args) ? args : {};
  const text = [subject, title, message, name, url, playbook, id].find(
    (one) => typeof one === 'string',
  );
  return [...recipients, text].filter(Boolean).join(' · ').slice(0, 200);
}

function actorOf({ actor, step }: LoggedAction, nameOf: (id: string) => string): string {
  const who =
    (actor.kind === 'run' && step?.definitionName) ||
    (actor.userId ? nameOf(actor.userId) : 'Playbus');
  return actor.agentId ? `An agent, for ${who}` : who;
}

export function ActionLog(): ReactNode {
  const { actions } = useClient();
  const nameOf = useNames();
  const [search] = useSearchParams();
  const setFilter = useSetFilter();
  const filter = {
    q: search.get('q') ?? undefined,
    runId: search.get('run') ?? undefined,
    outcome: ACTION_OUTCOMES.find((outcome) => outcome === search.get('outcome')),
  };
  const paged = usePaged(['actions', 'log', filter], async (paging) => {
    let page = await actions.list({ ...filter, ...paging });
    for (let read = 1; read < MOST_STRETCHES && page.nextCursor && !page.items[0]; read++)
      page = await actions.list({ ...filter, ...paging, cursor: page.nextCursor });
    return page;
  });
  const opened = search.get('action');
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <SearchBox label="Search arguments and reasons" />
        <Select
          aria-label="Outcome"
          flex="1 1 160px"
          maw={{ sm: 200 }}
          data={[
            { value: '', label: 'Any outcome' },
            ...ACTION_OUTCOMES.map((value) => ({ value, label: labelOf(value) })),
          ]}
          value={filter.outcome ?? ''}
          onChange={(outcome) => setFilter('outcome', outcome)}
        />
        {filter.runId && (
          <Anchor component="button" size="sm" onClick={() => setFilter('run', null)}>
            Of one run. Show all
          </Anchor>
        )}
      </Group>
      <PagedTable
        label="Action log"
        paged={paged}
        to={({ id }) => `?${new URLSearchParams({ ...Object.fromEntries(search), action: id })}`}
        columns={[
          {
            header: 'Action',
            cell: (action) => (
              <>
                {verbInWords(action.verb)}
                <Text size="xs" c="dimmed" lineClamp={1} style={{ overflowWrap: 'anywhere' }}>
                  {gistOf(action)}
                </Text>
              </>
            ),
          },
          { header: 'By', wide: true, cell: (action) => actorOf(action, nameOf) },
          {
            header: 'Outcome',
            width: 130,
            cell: ({ outcome }) => <StatusBadge status={outcome} />,
          },
          {
            header: 'When',
            width: 90,
            wide: true,
            cell: ({ createdAt }) => <RelativeTime time={createdAt} />,
          },
          {
            header: 'Undo',
            width: 100,
            wide: true,
            cell: (action) => <UndoButton action={action} size="compact-xs" />,
          },
        ]}
        empty={
          paged.query.data?.nextCursor ? (
            <Empty icon={IconHistory} title="No actions found so far">
              The next page searches older actions.
            </Empty>
          ) : (
            <Empty icon={IconHistory} title="No actions found">
              Every write and outside call is logged here, with what was decided about it.
            </Empty>
          )
        }
      />
      <Drawer
        opened={opened !== null}
        onClose={() => setFilter('action', null)}
        position="right"
        size="lg"
        title="Action"
      >
        {opened && <Entry id={opened} />}
      </Drawer>
    </Stack>
  );
}

function Entry({ id }: { id: string }): ReactNode {
  const { actions } = useClient();
  const nameOf = useNames();
  return (
    <Loaded query={useQuery({ queryKey: ['actions', id], queryFn: () => actions.get(id) })}>
      {(action) => (
        <Stack>
          <Group gap="xs">
            <Text fw={600}>{verbInWords(action.verb)}</Text>
            <StatusBadge status={action.outcome} />
            <UndoButton action={action} size="xs" />
          </Group>
          <ActionView verb={action.verb} args={action.args} />
          <Fields
            of={[
              ['By', actorOf(action, nameOf)],
              ['When', new Date(action.createdAt).toLocaleString()],
              ['Why', action.reasoning?.summary],
              ['Tier', action.tier && labelOf(action.tier)],
              ['Reason', action.reason],
              ['Decided by', action.decidedBy && nameOf(action.decidedBy)],
              ['Undone by', action.undone && nameOf(action.undone.by)],
              ['Left as edited', action.undone?.conflicts.join(', ')],
              ['Run', action.runId && link(`/runs/${action.runId}`, 'Open the run')],
              [
                'Proposal',
                action.proposalId && link(`/inbox/${action.proposalId}`, 'Open the proposal'),
              ],
            ]}
          />
        </Stack>
      )}
    </Loaded>
  );
}
