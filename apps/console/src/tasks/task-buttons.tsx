import { ActionIcon, Button, type ButtonProps, Menu } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconDots, IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { isShortcut } from '../ui/keys';
import { type Task, useStartTask } from './task';

export function TaskButton({ task, ...looks }: { task: Task } & ButtonProps): ReactNode {
  const start = useStartTask();
  return (
    <Button variant="default" {...looks} onClick={() => start(task)}>
      {task.label}
    </Button>
  );
}

/** A page's main button, which N also presses. */
export function NewButton({ task }: { task: Task }): ReactNode {
  const start = useStartTask();
  useWindowEvent('keydown', (event) => {
    if (event.key !== 'n' || !isShortcut(event)) return;
    event.preventDefault();
    start(task);
  });
  return (
    <Button leftSection={<IconPlus size={15} />} aria-keyshortcuts="n" onClick={() => start(task)}>
      {task.label}
    </Button>
  );
}

/** `of` names what the tasks act on, for a screen reader. */
export function TaskMenu({ of, tasks }: { of: string; tasks: Task[] }): ReactNode {
  const start = useStartTask();
  if (tasks.length === 0) return null;
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" my={-4} aria-label={`Actions for ${of}`}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {tasks.map((task, index) => (
          <Menu.Item
            key={index}
            color={task.danger ? 'red' : undefined}
            onClick={() => start(task)}
          >
            {task.label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
