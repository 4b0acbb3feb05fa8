import { Button, Group, Modal, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { isJsonObject, type JsonObject, type Proposal } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { useClient } from '../../session/client';
import { Failure } from '../../ui/states';
import { useAction } from '../../ui/use-action';
import { labelOf } from '../actions/words';
import { editFieldsOf, editsOf } from './edits';

interface EditDialogProps {
  proposal: Proposal;
  onApproved(proposal: Proposal): void;
  onClose(): void;
}

export function EditDialog({ proposal, onApproved, onClose }: EditDialogProps): ReactNode {
  const { proposals } = useClient();
  const [fields] = useState(() => editFieldsOf(proposal.action));
  const [typed, setTyped] = useState<Record<string, string>>({});
  const { edits, faults } = editsOf(fields, typed);
  const approve = useAction((args: JsonObject) => proposals.approve(proposal.id, { args }), {
    refresh: ['proposals', 'actions'],
    quiet: true,
    onSuccess: onApproved,
  });
  const { html, blocks } = isJsonObject(proposal.action.args) ? proposal.action.args : {};
  const isChanged = Object.keys(typed).length > 0;
  return (
    <Modal
      opened
      onClose={onClose}
      title="Edit and approve"
      size="lg"
      closeOnClickOutside={!isChanged}
    >
      <Stack
        component="form"
        gap="sm"
        onSubmit={(event) => {
          event.preventDefault();
          approve.mutate(edits);
        }}
      >
        {fields.map(({ name, form, text }) => {
          const shared = {
            label: labelOf(name),
            value: typed[name] ?? text,
            error: faults[name],
            'data-autofocus': form === 'text' || form === 'json' || undefined,
            onChange: ({ target }: { target: { value: string } }): void =>
              setTyped({ ...typed, [name]: target.value }),
          };
          if (form === 'line' || form === 'addresses') return <TextInput key={name} {...shared} />;
          const fontFamily = form === 'json' ? 'var(--mantine-font-family-monospace)' : undefined;
          return (
            <Textarea
              key={name}
              {...shared}
              rows={8}
              resize="vertical"
              styles={{ input: { fontFamily } }}
            />
          );
        })}
        {(html ?? blocks) && (
          <Text size="xs" c="dimmed">
            If you change the text, it is sent without its {html ? 'HTML' : 'blocks'}.
          </Text>
        )}
        {approve.error && <Failure error={approve.error} />}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button
            type="submit"
            loading={approve.isPending}
            disabled={Object.keys(faults).length > 0}
          >
            Approve as edited
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
