import { Button, Group, Modal, Textarea } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';

interface RejectDialogProps {
  title: string;
  isBusy: boolean;
  onReject(note: string | undefined): void;
  onClose(): void;
}

export function RejectDialog({ title, isBusy, onReject, onClose }: RejectDialogProps): ReactNode {
  const [note, setNote] = useState('');
  const reject = (): void => onReject(note.trim() || undefined);
  return (
    <Modal opened onClose={onClose} title={title} centered>
      <Textarea
        label="Note"
        description="Optional. It is kept in the action log."
        rows={3}
        data-autofocus
        value={note}
        onChange={(event) => setNote(event.currentTarget.value)}
        onKeyDown={getHotkeyHandler([['mod+Enter', reject]])}
      />
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" onClick={onClose}>
          Cancel
        </Button>
        <Button color="red" loading={isBusy} onClick={reject}>
          Reject
        </Button>
      </Group>
    </Modal>
  );
}
