// Nothing that was typed, here or by someone else, is lost without a question.
import { Alert, Button, Group, Modal, Text } from '@mantine/core';
import { useDisclosure, useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { useBlocker } from 'react-router';
import { confirm } from '../../ui/confirm';
import { TextDifference } from '../../ui/text-difference';
import { useEditor } from './editor';

export function LeavingGuard(): ReactNode {
  const { isDirty, discard } = useEditor();
  useWindowEvent('beforeunload', (event) => {
    if (isDirty) event.preventDefault();
  });
  // A simulation is a part of editing: the edits are there again on the way back.
  const blocker = useBlocker(({ currentLocation, nextLocation }) => {
    const paths = [currentLocation.pathname, nextLocation.pathname];
    return (
      isDirty && paths[0] !== paths[1] && !paths.some((path) => path.startsWith('/simulations/'))
    );
  });
  useEffect(() => {
    if (blocker.state !== 'blocked') return;
    const message = 'Your changes have not been saved.';
    void confirm({
      title: 'Leave the editor?',
      message,
      action: 'Discard changes',
      danger: true,
    }).then((leaves) => {
      if (!leaves) return blocker.reset();
      discard();
      blocker.proceed();
    });
  }, [blocker.state]);
  return null;
}

export function NewerVersion(): ReactNode {
  const { base, latest, text, isDirty, rebase, discard } = useEditor();
  const [opened, { open, close }] = useDisclosure();
  if (latest.version <= base.version || !isDirty) return null;
  return (
    <Alert color="yellow" py="xs" style={{ flex: 'none' }}>
      <Group justify="space-between" gap="xs">
        Version {latest.version} was saved while you were editing version {base.version}.
        <Button size="xs" variant="default" onClick={open}>
          Compare and choose
        </Button>
      </Group>
      <Modal
        opened={opened}
        onClose={close}
        title={`From version ${latest.version} to your text`}
        size="xl"
      >
        <TextDifference before={latest.text} after={text} />
        <Text size="sm" c="dimmed" mt="sm">
          If you keep yours, your next save replaces version {latest.version}, which stays among the
          versions.
        </Text>
        <Group justify="flex-end" gap="xs" mt="md">
          <Button variant="default" onClick={discard}>
            Discard mine
          </Button>
          <Button onClick={() => rebase(latest)}>Keep mine</Button>
        </Group>
      </Modal>
    </Alert>
  );
}
