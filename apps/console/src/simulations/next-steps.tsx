import { Button, Menu } from '@mantine/core';
import { counted, type Simulation } from '@playbus/contracts';
import { IconChevronDown, IconPencil } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useSimulation } from '../editor/lists/lifecycle';
import { useClient } from '../session/client';
import { confirm } from '../ui/confirm';
import { useAction } from '../ui/use-action';
import { PERIODS } from './start';

/** Cancel while it runs; afterwards back to the editor, another period, or on to activation. */
export function NextSteps({ simulation }: { simulation: Simulation }): ReactNode {
  const { definition, status, hotSpots, comparison } = simulation;
  const { kind, id, name, version } = definition;
  const client = useClient();
  const path = `/${kind}s/${id}`;
  const { data: saved } = useQuery({
    queryKey: [`${kind}s`, 'simulated', id],
    queryFn: () => client[`${kind}s`].get(id as string),
    enabled: id !== null,
  });
  const again = useSimulation();
  const cancel = useAction(() => client.simulations.cancel(simulation.id), {
    refresh: ['simulations'],
  });
  const activate = useAction(() => client.post(`${path}/activate`, { version }), {
    done: `${name} is active.`,
    refresh: [`${kind}s`],
  });
  const askToActivate = async (): Promise<void> => {
    const found = hotSpots.length > 0 ? ` This found ${counted(hotSpots.length, 'hot spot')}.` : '';
    const message = `From now on, version ${version} runs for real.${found}`;
    if (await confirm({ title: `Activate ${name}?`, message, action: 'Activate' }))
      activate.mutate();
  };
  if (status === 'running') {
    return (
      <Button variant="default" loading={cancel.isPending} onClick={() => cancel.mutate()}>
        Cancel
      </Button>
    );
  }
  if (id === null) return null;
  const simulate = (days: number, compareVersion = comparison?.with.version ?? undefined): void =>
    again.mutate({ [`${kind}Id`]: id, version: version ?? undefined, days, compareVersion });
  // Only what was simulated is offered for activation, and not a version saved since.
  const isCurrent = saved?.version === version;
  const isOff = saved?.status === 'draft' || saved?.status === 'paused';
  return (
    <>
      {version !== null && (
        <Menu position="bottom-end">
          <Menu.Target>
            <Button
              variant="default"
              loading={again.isPending}
              rightSection={<IconChevronDown size={14} aria-hidden />}
            >
              Simulate again
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {PERIODS.map((days) => (
              <Menu.Item key={days} onClick={() => simulate(days)}>
                The last {days} days
              </Menu.Item>
            ))}
            {version > 1 && !comparison && (
              <Menu.Item onClick={() => simulate(simulation.days, version - 1)}>
                Compared with version {version - 1}
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      )}
      <Button
        component={Link}
        to={path}
        variant={version === null ? 'filled' : 'default'}
        leftSection={<IconPencil size={16} aria-hidden />}
      >
        Back to the editor
      </Button>
      {status === 'completed' && isCurrent && isOff && (
        <Button loading={activate.isPending} onClick={askToActivate}>
          Activate
        </Button>
      )}
    </>
  );
}
