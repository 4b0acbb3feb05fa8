import { Button, PasswordInput, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Failure, Loaded } from '../ui/states';
import { useAction } from '../ui/use-action';
import { client } from './client';

export function PasswordForm({ onDone }: { onDone(): void }): ReactNode {
  const [current, setCurrent] = useState('');
  const [password, setPassword] = useState('');
  const standing = useQuery({ queryKey: ['password'], queryFn: () => client.signIn.password() });
  const save = useAction(
    () => client.signIn.setPassword({ password, current: current || undefined }),
    {
      done: 'Your password is saved.',
      refresh: ['password'],
      quiet: true,
      onSuccess: onDone,
    },
  );
  return (
    <Loaded query={standing}>
      {({ needsCurrent }) => (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            save.mutate();
          }}
        >
          <Stack gap="sm">
            {save.error && <Failure error={save.error} />}
            {needsCurrent && (
              <PasswordInput
                label="Current password"
                autoComplete="current-password"
                required
                withAsterisk={false}
                value={current}
                onChange={({ target }) => setCurrent(target.value)}
              />
            )}
            <PasswordInput
              label="New password"
              description="12 characters or more"
              autoComplete="new-password"
              required
              withAsterisk={false}
              minLength={12}
              value={password}
              onChange={({ target }) => setPassword(target.value)}
            />
            <Text size="xs" c="dimmed">
              Saving signs you out everywhere else.
            </Text>
            <Button type="submit" loading={save.isPending}>
              Save password
            </Button>
          </Stack>
        </form>
      )}
    </Loaded>
  );
}
