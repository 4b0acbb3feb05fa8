import { Button, Group, Modal, Stack, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { RunnableKind } from '@playbus/contracts';
import { IconPlus } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { client } from '../../session/client';
import { useAction } from '../../ui/use-action';
import { pathOf, type Runnable } from '../editing/stored';

export function NewDefinition({ kind }: { kind: RunnableKind }): ReactNode {
  const navigate = useNavigate();
  const [opened, { open, close }] = useDisclosure();
  const [name, setName] = useState('');
  const path = kind === 'playbook' ? '/playbooks' : '/automations/create';
  const create = useAction(
    () => client.post<Runnable>(path, { name: name.trim(), status: 'draft', steps: [] }),
    {
      quiet: true,
      refresh: [`${kind}s`],
      onSuccess: (created) => navigate(pathOf(created)),
    },
  );
  return (
    <>
      <Button leftSection={<IconPlus size={16} aria-hidden />} onClick={open}>
        New {kind}
      </Button>
      <Modal opened={opened} onClose={close} title={`New ${kind}`}>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            create.mutate();
          }}
        >
          <Stack>
            <TextInput
              label="Name"
              description="It stays a draft until you activate it."
              data-autofocus
              value={name}
              error={create.error?.message}
              onChange={(event) => setName(event.currentTarget.value)}
            />
            <Group justify="flex-end">
              <Button type="submit" disabled={!name.trim()} loading={create.isPending}>
                Create
              </Button>
            </Group>
          </Stack>
        </form>
      </Modal>
    </>
  );
}
