// Running, activating, pausing and archiving, the same in a list and in the editor.
import { ActionIcon, Button, Group, Menu, Modal, Text } from '@mantine/core';
import type { SimulationWish } from '@playbus/contracts';
import {
  IconArchive,
  IconDots,
  IconHistory,
  IconPlayerPause,
  IconPlayerPlay,
  IconPower,
} from '@tabler/icons-react';
import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { client } from '../../session/client';
import { hasRole, useMe } from '../../session/me';
import { confirm } from '../../ui/confirm';
import { useAction } from '../../ui/use-action';
import { pathOf, type Runnable } from '../editing/stored';
import { startWords } from '../views/start-words';
import { LaunchForm } from './launch-form';

const DONE = { activate: 'is active', pause: 'is paused', archive: 'is archived' };

export function useSimulation(): UseMutationResult<{ id: string }, Error, SimulationWish> {
  const navigate = useNavigate();
  return useAction(
    (wish: SimulationWish): Promise<{ id: string }> => client.simulations.start(wish),
    {
      refresh: ['simulations'],
      onSuccess: ({ id }) => navigate(`/simulations/${id}`),
    },
  );
}

interface LifecycleProps {
  definition: Runnable;
  /** What to simulate, if not the saved version. */
  simulated?: SimulationWish;
  /** Saves what is to be activated, and resolves to its version. */
  prepare?(): Promise<number>;
  /** Activate gets a button of its own. */
  prominent?: boolean;
}

export function Lifecycle({
  definition,
  simulated,
  prepare,
  prominent,
}: LifecycleProps): ReactNode {
  const { id, kind, name, status } = definition;
  const navigate = useNavigate();
  const builds = hasRole(useMe(), 'developer') && status !== 'archived';
  const [dialog, setDialog] = useState<'run' | 'activate'>();
  const close = (): void => setDialog(undefined);
  const simulation = useSimulation();
  const change = useAction(
    async ({ how, version = definition.version }: { how: keyof typeof DONE; version?: number }) => {
      await client.post(`${pathOf(definition)}/${how}`, { version });
      return `${name} ${DONE[how]}.`;
    },
    { done: (message) => message, refresh: [`${kind}s`], onSuccess: close },
  );
  const activate = (): void => {
    const saved = prepare?.() ?? Promise.resolve(undefined);
    // A save that fails says why itself.
    saved.then((version) => change.mutate({ how: 'activate', version }), close);
  };
  const archive = async (): Promise<void> => {
    const message = 'It keeps its history and never runs again. This cannot be undone.';
    if (await confirm({ title: `Archive ${name}?`, message, action: 'Archive', danger: true }))
      change.mutate({ how: 'archive' });
  };
  const canActivate = builds && status !== 'active';
  return (
    <>
      {prominent && canActivate && (
        <Button variant="default" onClick={() => setDialog('activate')}>
          Activate
        </Button>
      )}
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon
            variant={prominent ? 'default' : 'subtle'}
            color="gray"
            size={prominent ? 36 : 28}
            aria-label={`Actions for ${name}`}
          >
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {(builds || status === 'active') && (
            <Menu.Item leftSection={<IconPlayerPlay size={14} />} onClick={() => setDialog('run')}>
              Run
            </Menu.Item>
          )}
          <Menu.Item
            leftSection={<IconHistory size={14} />}
            component={Link}
            to={`/runs?${kind}Id=${id}`}
          >
            See its runs
          </Menu.Item>
          {canActivate && !prominent && (
            <Menu.Item leftSection={<IconPower size={14} />} onClick={() => setDialog('activate')}>
              Activate
            </Menu.Item>
          )}
          {builds && status === 'active' && (
            <Menu.Item
              leftSection={<IconPlayerPause size={14} />}
              onClick={() => change.mutate({ how: 'pause' })}
            >
              Pause
            </Menu.Item>
          )}
          {builds && (
            <Menu.Item color="red" leftSection={<IconArchive size={14} />} onClick={archive}>
              Archive
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={dialog === 'run'} onClose={close} title={`Run ${name}`}>
        <Text size="sm" c="dimmed" mb="sm">
          This starts the saved version {definition.version}, and its actions are real.
        </Text>
        <LaunchForm
          definition={definition}
          action="Run"
          onStarted={(runId) => navigate(`/runs/${runId}`)}
        />
      </Modal>
      <Modal opened={dialog === 'activate'} onClose={close} title={`Activate ${name}?`} centered>
        <Text size="sm">
          {prepare
            ? 'Your changes are saved first.'
            : `Starts: ${startWords(definition.startedBy)}.`}{' '}
          A simulation shows what it would have done in the last 30 days, and does none of it.
        </Text>
        <Group justify="flex-end" gap="xs" mt="lg">
          <Button
            variant="default"
            loading={simulation.isPending}
            onClick={() => simulation.mutate(simulated ?? { [`${kind}Id`]: id })}
          >
            Simulate first
          </Button>
          <Button loading={change.isPending} onClick={activate}>
            Activate
          </Button>
        </Group>
      </Modal>
    </>
  );
}
