import { Alert, Anchor, Badge, Box, Group, Stack, Text, Title } from '@mantine/core';
import { isJsonObject, type Proposal } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { recordPath } from '../../records/paths';
import { useClient } from '../../session/client';
import { JsonView } from '../../ui/json-view';
import { RelativeTime } from '../../ui/relative-time';
import { Failure, Loading } from '../../ui/states';
import { StatusBadge } from '../../ui/status-badge';
import { ActionView } from '../actions/action-view';
import { kindOf, labelOf, plainText } from '../actions/words';
import { Fields, Part } from '../fields';
import classes from '../inbox.module.css';
import { useNames } from '../use-names';
import { DecisionBar } from './decision-bar';
import { useTitles } from './use-titles';

interface ReviewProps {
  id: string;
  hasKeys: boolean;
  onDecided(): void;
}

/** One proposal: what it would do, why, and the decision. */
export function Review({ id, ...deciding }: ReviewProps): ReactNode {
  const { proposals } = useClient();
  const titleOf = useTitles();
  const { data, error, refetch } = useQuery({
    queryKey: ['proposals', id],
    queryFn: () => proposals.get(id),
  });
  if (!data)
    return <Box p="md">{error ? <Failure error={error} retry={refetch} /> : <Loading />}</Box>;
  const { status, action, entity, difference, originalArgs, context } = data;
  return (
    <>
      <div className={classes.scroll} tabIndex={0} role="group" aria-label="Details">
        <Stack p={{ base: 'sm', sm: 'lg' }} gap="lg" maw={820}>
          <Stack gap={6}>
            <Group gap={6}>
              <Badge color="gray">{kindOf(data)}</Badge>
              <StatusBadge status={status} />
              <Text size="xs" c="dimmed">
                <RelativeTime time={data.createdAt} />
              </Text>
            </Group>
            <Title order={2} fz="lg">
              {questionOf(data) || titleOf(data)}
            </Title>
          </Stack>
          <Standing proposal={data} />
          <ActionView
            {...action}
            entity={entity}
            difference={difference}
            isPending={status === 'pending'}
          />
          {originalArgs && (
            <Part title="As it was proposed, before the edit">
              <ActionView verb={action.verb} args={originalArgs} />
            </Part>
          )}
          {context && (
            <Part title="Values for the message">
              <JsonView value={context} />
            </Part>
          )}
          <Part title="Why">
            <Why proposal={data} />
          </Part>
          <details>
            <Text component="summary" size="sm" c="dimmed" mb="xs" style={{ cursor: 'pointer' }}>
              The exact action and its trigger, as JSON
            </Text>
            <JsonView value={{ ...action, trigger: data.reasoning.trigger, result: data.result }} />
          </details>
        </Stack>
      </div>
      <DecisionBar proposal={data} {...deciding} />
    </>
  );
}

/** A gate's question is shown whole, which its summary may not be. */
function questionOf({ risk, action }: Proposal): string {
  return risk === 'gate' && isJsonObject(action.args) ? plainText(action.args.message) : '';
}

function Standing({ proposal }: { proposal: Proposal }): ReactNode {
  const { status, needsEdit, releaseAt, decidedBy, decidedAt, note, error } = proposal;
  const nameOf = useNames();
  if (status === 'pending') {
    if (needsEdit)
      return (
        <Alert color="yellow" title="Edit it before you approve it">
          {needsEdit}
        </Alert>
      );
    return (
      releaseAt && (
        <Alert color="yellow">
          It goes at {new Date(releaseAt).toLocaleTimeString()}, unless you stop it.
        </Alert>
      )
    );
  }
  const how = status === 'approval_failed' || status === 'reverted' ? 'approved' : status;
  return (
    <Alert color={error && status === 'approval_failed' ? 'red' : 'gray'}>
      {labelOf(how)}
      {decidedBy && ` by ${nameOf(decidedBy)}`} {decidedAt && <RelativeTime time={decidedAt} />}
      {status === 'reverted' && ', and then undone'}.{note && ` “${note}”`}
      {status === 'approval_failed' && ` It then failed: ${error?.message}`}
    </Alert>
  );
}

function Why({ proposal }: { proposal: Proposal }): ReactNode {
  const { reasoning, reason, runId, step, actor, ownerId, approverIds, expiresAt, status } =
    proposal;
  const { summary, trigger, records = [], steps = [] } = reasoning;
  const nameOf = useNames();
  const { eventType: type } = trigger ?? {};
  const run = runId && (
    <Anchor component={Link} to={`/runs/${runId}`} inherit>
      {step?.definitionName ?? 'Its run'}
    </Anchor>
  );
  const links = records.map(({ id, title }, index) => (
    <Fragment key={id}>
      {index > 0 && ', '}
      <Anchor component={Link} to={recordPath(id)} inherit>
        {title || id}
      </Anchor>
    </Fragment>
  ));
  const asker = actor.startedBy ?? (runId ? undefined : actor.userId);
  return (
    <Fields
      of={[
        ['Reason', summary],
        ['Needs a person', reason],
        ['From', run],
        ['Asked for by', actor.agentId ? 'An agent' : asker && nameOf(asker)],
        ['Event', typeof type === 'string' && type],
        ['About', links.length > 0 && links],
        [
          'Steps before',
          steps.map(({ nodeId, summary: did }) => (did ? `${nodeId}: ${did}` : nodeId)).join('\n'),
        ],
        ['For', [...new Set([ownerId, ...approverIds].map(nameOf))].join(', ')],
        ['Expires', status === 'pending' && expiresAt && <RelativeTime key="" time={expiresAt} />],
      ]}
    />
  );
}
