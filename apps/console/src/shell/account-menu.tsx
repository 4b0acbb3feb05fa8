import { Avatar, Menu, Text, UnstyledButton, useMantineColorScheme } from '@mantine/core';
import {
  IconCheck,
  IconDeviceDesktop,
  IconKey,
  IconKeyboard,
  IconLogout,
  IconMoon,
  IconSun,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { client, reopen } from '../session/client';
import { useMe } from '../session/me';
import { useAction } from '../ui/use-action';
import classes from './shell.module.css';

export const SCHEMES = [
  { scheme: 'light', label: 'Light theme', icon: IconSun },
  { scheme: 'dark', label: 'Dark theme', icon: IconMoon },
  { scheme: 'auto', label: 'System theme', icon: IconDeviceDesktop },
] as const;

export function AccountMenu({
  onPassword,
  onShortcuts,
}: {
  onPassword(): void;
  onShortcuts(): void;
}): ReactNode {
  const { user, operator } = useMe();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const signOut = useAction(() => client.signIn.signOut(), { onSuccess: () => reopen('/sign-in') });
  return (
    <Menu width="target" position="top-start">
      <Menu.Target>
        <UnstyledButton className={classes.item} aria-label={`Account of ${user.handle}`}>
          <Avatar size={22} color="brand" variant="filled" aria-hidden>
            {user.handle.charAt(0).toUpperCase()}
          </Avatar>
          <Text component="span" size="sm" truncate flex={1}>
            {user.handle}
          </Text>
          <Text component="span" size="xs" c="dimmed">
            {user.role}
          </Text>
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {SCHEMES.map(({ scheme, label, icon: Icon }) => (
          <Menu.Item
            key={scheme}
            leftSection={<Icon size={15} />}
            rightSection={scheme === colorScheme && <IconCheck size={14} />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<IconKeyboard size={15} />} onClick={onShortcuts}>
          Keyboard shortcuts
        </Menu.Item>
        {!operator && (
          <Menu.Item leftSection={<IconKey size={15} />} onClick={onPassword}>
            Password
          </Menu.Item>
        )}
        <Menu.Item leftSection={<IconLogout size={15} />} onClick={() => signOut.mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
