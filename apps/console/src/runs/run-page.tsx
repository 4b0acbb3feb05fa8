import { Alert, Anchor, Badge, Button, Group } from '@mantine/core';
import type { Run } from '@playbus/contracts';
import { IconPencil, IconRefresh } from '@tabler/icons-react';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { useClient } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { confirm } from '../ui/confirm';
import { Page } from '../ui/page';
import { RelativeTime } from '../ui/relative-time';
import { Failure, Loading } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { useAction } from '../ui/use-action';
import { durationOf } from './duration';
import { definitionPath, RunView } from './run-view';
import classes from './runs.module.css';
import { useProposal } from './use-proposal';

const BACK = { to: '/runs', label: 'Control Room' };

export function Component(): ReactNode {
  const { id = '' } = useParams();
  const { runs } = useClient();
  const queries = useQueryClient();
  const {
    data: run,
    error,
    refetch,
  } = useQuery({
    queryKey: ['runs', 'detail', id],
    queryFn: async ({ queryKey }) => {
      // Any run's step outdates this one, which may be megabytes. Once ended, only a retry changes it.
      const held = queries.getQueryData<Run>(queryKey);
      if (!held?.completedAt) return runs.get(id);
      if (held.status !== 'failed') return held;
      const { items } = await runs.list({ q: id, status: 'failed', since: held.startedAt });
      const isSame = items.some(
        (one) => one.id === held.id && one.completedAt === held.completedAt,
      );
      return isSame ? held : runs.get(id);
    },
  });
  if (!run) {
    return (
      <Page title="Run" back={BACK}>
        {error ? <Failure error={error} retry={refetch} /> : <Loading />}
      </Page>
    );
  }
  const badge = (
    <Group gap={6}>
      <StatusBadge status={run.status} />
      {run.test && <Badge color="violet">Test</Badge>}
    </Group>
  );
  const description = (
    <>
      Version {run.version} · started <RelativeTime time={run.startedAt} />
      {run.completedAt && ` · took ${durationOf(run)}`}
      {run.usage &&
        ` · ${(run.usage.inputTokens + run.usage.outputTokens).toLocaleString()} tokens`}
    </>
  );
  return (
    <div className={classes.page}>
      <Page
        title={run.name}
        back={BACK}
        badge={badge}
        description={description}
        actions={<Actions run={run} />}
        fill
      >
        <Standing run={run} />
        <RunView key={run.id} run={run} />
      </Page>
    </div>
  );
}

function Actions({ run }: { run: Run }): ReactNode {
  const { runs } = useClient();
  const me = useMe();
  const isBuilder = hasRole(me, 'developer');
  const retry = useAction(() => runs.retry(run.id), {
    refresh: ['runs'],
    done: 'The run goes on at its failed step.',
  });
  const cancel = useAction(() => runs.cancel(run.id), { refresh: ['runs', 'proposals'] });
  const askToCancel = async (): Promise<void> => {
    const message =
      'Its pending proposals are withdrawn, and the runs that it waits for end too. What it has done stays.';
    if (
      await confirm({ title: 'Cancel this run?', message, action: 'Cancel the run', danger: true })
    )
      cancel.mutate();
  };
  // A member steers their own runs. One that nobody started by hand may be their personal one.
  const maySteer =
    isBuilder ||
    run.trigger.user_id === me.user.id ||
    (!run.trigger.user_id && run.steps.some(({ input }) => input !== null));
  return (
    <>
      <Button
        component={Link}
        to={definitionPath(run)}
        variant="default"
        leftSection={<IconPencil size={15} aria-hidden />}
      >
        {isBuilder ? 'Open in the editor' : 'See its definition'}
      </Button>
      {maySteer && !run.completedAt && (
        <Button variant="default" loading={cancel.isPending} onClick={() => void askToCancel()}>
          Cancel run
        </Button>
      )}
      {maySteer && run.status === 'failed' && (
        <Button
          leftSection={<IconRefresh size={15} aria-hidden />}
          loading={retry.isPending}
          onClick={() => retry.mutate()}
        >
          Retry
        </Button>
      )}
    </>
  );
}

/** What went wrong, what the run waits for, or what it said last. */
function Standing({ run: { status, error, message, steps, question } }: { run: Run }): ReactNode {
  const waiting = steps.find((step) => step.status === 'waiting' && step.proposalId);
  const proposal = useProposal(waiting?.proposalId);
  const text = error ?? (waiting ? 'It waits for an approval.' : (question?.text ?? message));
  if (!text) return null;
  const colour = error ? 'red' : status.startsWith('waiting') ? 'yellow' : 'gray';
  return (
    <Alert color={colour} py={8} flex="none" role="status">
      <div className={classes.standing}>
        {text}{' '}
        {proposal && (
          <Anchor
            component={Link}
            to={`/inbox/${proposal.id}`}
            inherit
            c="inherit"
            underline="always"
          >
            {proposal.canDecide ? 'Decide in the inbox' : 'See it in the inbox'}
          </Anchor>
        )}
      </div>
    </Alert>
  );
}
