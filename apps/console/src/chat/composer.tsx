import { ActionIcon, Group, Textarea } from '@mantine/core';
import { IconArrowUp } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';

interface ComposerProps {
  /** While a question is open. What was being typed is kept. */
  isHidden: boolean;
  /** Takes no typing, since what is typed ahead of a question may be a secret. */
  isLocked: boolean;
  /** Resolves to false if the message is to be given back. */
  onSend(message: string): Promise<boolean>;
  /** Before the box. */
  children: ReactNode;
}

export function Composer({ isHidden, isLocked, onSend, children }: ComposerProps): ReactNode {
  const [typed, setTyped] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), [isHidden]);
  const message = typed.trim();
  const send = async (): Promise<void> => {
    if (!message || isLocked) return;
    setTyped('');
    if (!(await onSend(message))) setTyped(message);
  };
  if (isHidden) return null;
  return (
    <Group gap="xs" wrap="nowrap" align="flex-end">
      {children}
      <Textarea
        ref={box}
        flex={1}
        variant="unstyled"
        size="md"
        styles={{ input: { minHeight: 34, paddingBlock: 5 } }}
        aria-label="Message"
        placeholder="Say what you need"
        autosize
        maxRows={8}
        readOnly={isLocked}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          void send();
        }}
      />
      <ActionIcon size={34} aria-label="Send" disabled={!message || isLocked} onClick={send}>
        <IconArrowUp size={18} />
      </ActionIcon>
    </Group>
  );
}
