import { Anchor, Button, Card, Group, Stack, Text, Textarea } from '@mantine/core';
import { type AgentWork, parseJson, type WorkReport } from '@playbus/contracts';
import { IconSparkles } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useClient } from '../session/client';
import { useMe } from '../session/me';
import { confirm } from '../ui/confirm';
import { JsonView } from '../ui/json-view';
import { RelativeTime } from '../ui/relative-time';
import { Empty, Failure } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { useAction } from '../ui/use-action';
import { usePaged } from '../ui/use-paged';
import { Instructions } from './actions/instructions';
import { CardList } from './card-list';
import { Fields } from './fields';
import { useNames } from './use-names';

const refresh = ['agent_work', 'runs'];

export function WaitingWork(): ReactNode {
  const { work } = useClient();
  return (
    <CardList
      paged={usePaged(['agent_work', 'inbox'], (paging) => work.list(paging), 20)}
      empty={
        <Empty icon={IconSparkles} title="No work waits">
          An agent step or a goal that no model works waits here, for a person or an outside agent.
        </Empty>
      }
    >
      {(one) => <WorkCard key={one.id} work={one} />}
    </CardList>
  );
}

function WorkCard({ work }: { work: AgentWork }): ReactNode {
  const { id, runId, sessionId, kind, status, takenBy, leaseUntil, outputSchema } = work;
  const client = useClient();
  const nameOf = useNames();
  const isMine = useMe().user.id === takenBy && status === 'taken';
  const take = useAction(() => client.work.take(id), { refresh });
  const holder =
    status === 'taken' &&
    takenBy &&
    leaseUntil &&
    `${nameOf(takenBy)}, until ${new Date(leaseUntil).toLocaleTimeString()}`;
  // Text that is being typed outlasts a lease that runs out.
  const isWorking = isMine || take.isSuccess;
  return (
    <Card component="article">
      <Stack gap="sm">
        <Group gap="xs">
          <Anchor
            component={Link}
            to={kind === 'goal' ? `/sessions/${sessionId}` : `/runs/${runId}`}
            size="sm"
            fw={500}
          >
            {work.name}
          </Anchor>
          <StatusBadge status={status} />
          <Text size="xs" c="dimmed" ml="auto">
            <RelativeTime time={work.createdAt} />
          </Text>
        </Group>
        <Instructions text={work.instructions} />
        <Fields
          of={[
            ['Why it waits', work.reason],
            ['Role', work.role],
            ['Guidance', work.guidance],
            ['Verbs', work.verbs.join(', ')],
            ['Taken by', holder],
            ['Progress', work.progress],
            [
              'Result must fit',
              outputSchema && <JsonView key="" value={outputSchema} maxHeight={160} />,
            ],
          ]}
        />
        {isWorking ? (
          <ReportForm work={work} />
        ) : (
          status === 'waiting' && (
            <Button
              variant="default"
              mr="auto"
              loading={take.isPending}
              onClick={() => take.mutate()}
            >
              Take it
            </Button>
          )
        )}
      </Stack>
    </Card>
  );
}

function ReportForm({ work: { id, kind, outputSchema } }: { work: AgentWork }): ReactNode {
  const { work } = useClient();
  const [text, setText] = useState('');
  const isJson = outputSchema !== null && outputSchema.type !== 'string';
  const report = useAction(
    async (what: keyof WorkReport) =>
      work.report(id, { [what]: what === 'result' && isJson ? parseJson(text) : text }),
    { refresh, quiet: true, done: 'Reported.', onSuccess: () => setText('') },
  );
  const fail = async (): Promise<void> => {
    const message = 'The run gets your text as the reason.';
    if (await confirm({ title: 'Fail this work?', message, action: 'Fail it', danger: true }))
      report.mutate('failure');
  };
  const disabled = !text.trim() || report.isPending;
  return (
    <>
      <Textarea
        label="Your report"
        description={
          kind === 'goal' ? 'A result closes the session.' : isJson && 'Write a result as JSON.'
        }
        rows={4}
        resize="vertical"
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      {report.error && <Failure error={report.error} />}
      <Group gap="xs">
        <Button disabled={disabled} onClick={() => report.mutate('result')}>
          Send as the result
        </Button>
        <Button variant="default" disabled={disabled} onClick={() => report.mutate('progress')}>
          Note as progress
        </Button>
        <Button variant="default" disabled={disabled} onClick={() => void fail()}>
          Report a failure
        </Button>
      </Group>
    </>
  );
}
