import { Group } from '@mantine/core';
import type { Button } from '@playbus/contracts';
import { IconPlayerPlay } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { launch } from '../records/launch';
import { TaskButton } from '../tasks/task-buttons';
import { TaskHost } from '../tasks/task-host';

export function ButtonRow({ buttons }: { buttons: Button[] }): ReactNode {
  return (
    <TaskHost>
      <Group gap="xs" role="group" aria-label="Buttons">
        {buttons.map((button, index) => (
          <TaskButton
            key={index}
            task={launch(button, [])}
            leftSection={<IconPlayerPlay size={14} aria-hidden />}
          />
        ))}
      </Group>
    </TaskHost>
  );
}
