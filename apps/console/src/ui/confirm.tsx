import { Button, Group, Modal, Text } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';

export interface Confirmation {
  title: string;
  /** What will happen. */
  message?: ReactNode;
  /** The verb on the button. */
  action: string;
  danger?: boolean;
}

type Asked = Confirmation & { resolve(agreed: boolean): void };

let show: ((asked: Asked) => void) | undefined;

/** Asks in a dialog, and resolves to whether the user agreed. */
export function confirm(confirmation: Confirmation): Promise<boolean> {
  return new Promise((resolve) => show?.({ ...confirmation, resolve }));
}

export function Confirmations(): ReactNode {
  const [asked, setAsked] = useState<Asked>();
  const [opened, setOpened] = useState(false);
  useEffect(() => {
    show = (next): void => {
      setAsked(next);
      setOpened(true);
    };
  }, []);
  const answer = (agreed: boolean): void => {
    asked?.resolve(agreed);
    setOpened(false);
  };
  return (
    <Modal opened={opened} onClose={() => answer(false)} title={asked?.title} zIndex={350} centered>
      <Text component="div" size="sm">
        {asked?.message}
      </Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={() => answer(false)} data-autofocus>
          Cancel
        </Button>
        <Button color={asked?.danger ? 'red' : undefined} onClick={() => answer(true)}>
          {asked?.action}
        </Button>
      </Group>
    </Modal>
  );
}
