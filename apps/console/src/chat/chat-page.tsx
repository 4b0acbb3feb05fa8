import { Button, Group, Loader, Stack, Text } from '@mantine/core';
import { IconMessageCircle } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { AnswerForm } from '../inbox/answer-form';
import { client } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { Page } from '../ui/page';
import { Empty, Failure } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { useAction } from '../ui/use-action';
import classes from './chat.module.css';
import { Composer } from './composer';
import { EntryView } from './entry-view';
import { PlaybookMenu, Suggestions } from './playbook-menu';
import type { Transcript } from './transcript';
import { useConversation } from './use-conversation';
import { useStarter } from './use-starter';

function FollowedRun({ run }: { run: NonNullable<Transcript['run']> }): ReactNode {
  const cancel = useAction(() => client.runs.cancel(run.id), { refresh: ['runs'] });
  return (
    <Group gap="xs" wrap="nowrap">
      <Text size="xs" fw={500} truncate>
        {run.name}
      </Text>
      <StatusBadge status={run.status} />
      <Button
        size="compact-xs"
        h={24}
        ml="auto"
        flex="none"
        variant="subtle"
        color="gray"
        loading={cancel.isPending}
        onClick={() => cancel.mutate()}
      >
        Cancel the run
      </Button>
    </Group>
  );
}

export function ChatPage(): ReactNode {
  const { conversation, snapshot, listening } = useConversation();
  const { entries, question, run, state, isBusy } = snapshot;
  const { start, dialog } = useStarter(conversation);
  const builds = hasRole(useMe(), 'developer');
  const isWorking = isBusy || (state.run !== undefined && run?.status === 'running' && !question);
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [entries.length, entries.at(-1), isWorking, question?.problem]);
  return (
    <Page
      title="Chat"
      fill
      actions={
        entries.length > 0 && (
          <Button size="xs" variant="default" onClick={() => conversation.clear()}>
            New chat
          </Button>
        )
      }
    >
      <div ref={log} className={classes.log} role="log" aria-label="Conversation" tabIndex={0}>
        {entries.length === 0 && !isWorking ? (
          <div className={classes.welcome}>
            <Empty icon={IconMessageCircle} title="What do you want to get done?">
              Ask in your own words, or pick a playbook from the + menu. It asks its questions here.
              {builds && ' You can also describe a new playbook.'}
            </Empty>
            <Suggestions onPick={start} />
          </div>
        ) : (
          <Stack gap="sm" className={classes.column}>
            {entries.map((entry, index) => (
              <EntryView
                key={index}
                entry={entry}
                onSaved={(id) => conversation.markSaved(entry, id)}
              />
            ))}
            {isWorking && <Loader type="dots" size="sm" role="status" aria-label="Working" />}
            {state.run && listening.error && (
              <Failure error={listening.error} retry={listening.refetch} />
            )}
          </Stack>
        )}
      </div>
      <div className={classes.column}>
        <Stack gap="xs" className={classes.dock}>
          {state.run && run && <FollowedRun run={run} />}
          {question && (
            <AnswerForm
              key={`${question.runId} ${question.id}`}
              runId={question.runId}
              question={question}
              autoFocus
            />
          )}
          <Composer
            isHidden={question !== undefined}
            isLocked={isWorking}
            onSend={(message) => conversation.say(message)}
          >
            <PlaybookMenu disabled={isBusy} onPick={start} />
          </Composer>
        </Stack>
      </div>
      {dialog}
    </Page>
  );
}
