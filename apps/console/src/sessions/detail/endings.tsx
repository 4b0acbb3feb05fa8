import { Button, List, Modal, Stack, Textarea, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Session } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { client } from '../../session/client';
import { hasRole, useMe } from '../../session/me';
import { confirm } from '../../ui/confirm';
import { useAction } from '../../ui/use-action';

function Close({
  session: { id, criteria, unmetCriteria, gate },
}: {
  session: Session;
}): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const [summary, setSummary] = useState('');
  const [reason, setReason] = useState('');
  const unmet = criteria.filter(({ key }) => unmetCriteria.includes(key));
  const isEarly = unmet.length > 0 || gate !== null;
  const complete = useAction(
    () =>
      client.sessions.complete(id, {
        summary: summary.trim() || undefined,
        reason: (isEarly && reason.trim()) || undefined,
      }),
    { done: 'The session is closed.', refresh: ['sessions'], onSuccess: close },
  );
  return (
    <>
      <Button onClick={open}>Close session</Button>
      <Modal opened={opened} onClose={close} title="Close this session" centered>
        <Stack>
          <Textarea
            label="What came of it?"
            autosize
            minRows={3}
            data-autofocus
            value={summary}
            onChange={(event) => setSummary(event.currentTarget.value)}
          />
          {isEarly && (
            <>
              <List size="sm">
                {gate && <List.Item>A move still waits for approval.</List.Item>}
                {unmet.map(({ key, statement }) => (
                  <List.Item key={key}>Not met: {statement}</List.Item>
                ))}
              </List>
              <TextInput
                label="Why close it anyway?"
                value={reason}
                onChange={(event) => setReason(event.currentTarget.value)}
              />
            </>
          )}
          <Button loading={complete.isPending} onClick={() => complete.mutate()}>
            Close session
          </Button>
        </Stack>
      </Modal>
    </>
  );
}

function Promote({ session }: { session: Session }): ReactNode {
  const navigate = useNavigate();
  const [opened, { open, close }] = useDisclosure();
  const [name, setName] = useState('');
  const promote = useAction(
    () => client.sessions.promote(session.id, { name: name.trim() || undefined }),
    { refresh: ['playbooks'], onSuccess: ({ id }) => navigate(`/playbooks/${id}`) },
  );
  return (
    <>
      <Button variant="default" onClick={open}>
        Promote to a playbook
      </Button>
      <Modal opened={opened} onClose={close} title="Promote to a playbook" centered>
        <Stack
          component="form"
          onSubmit={(event) => {
            event.preventDefault();
            promote.mutate();
          }}
        >
          <TextInput
            label="Name"
            description="It gets this session's goal, steps, stages and criteria, and no trigger."
            data-autofocus
            value={name}
            onChange={(event) => setName(event.currentTarget.value)}
          />
          <Button type="submit" loading={promote.isPending}>
            Create the playbook
          </Button>
        </Stack>
      </Modal>
    </>
  );
}

/** How an open session can be ended, and what can be made of a closed one. */
export function Endings({ session }: { session: Session }): ReactNode {
  const { status, hasSteps, runId } = session;
  const me = useMe();
  const builds = hasRole(me, 'developer');
  const cancel = useAction(() => client.runs.cancel(runId), { refresh: ['sessions', 'runs'] });
  const askToCancel = async (): Promise<void> => {
    const title = 'Cancel its run?';
    const message = 'The session ends as cancelled. What it has already done stays.';
    if (await confirm({ title, message, action: 'Cancel the run', danger: true })) cancel.mutate();
  };
  if (status !== 'active') return status === 'closed' && builds && <Promote session={session} />;
  return (
    <>
      {(builds || session.userId === me.user.id) && (
        <Button variant="default" loading={cancel.isPending} onClick={askToCancel}>
          Cancel run
        </Button>
      )}
      {!hasSteps && <Close session={session} />}
    </>
  );
}
