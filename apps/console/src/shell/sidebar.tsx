import { Badge, Box, Kbd, Stack, Text, UnstyledButton } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { NavLink } from 'react-router';
import { useMe } from '../session/me';
import { AccountMenu } from './account-menu';
import { sectionsFor } from './sections';
import classes from './shell.module.css';
import { MODIFIER } from './shortcuts';
import { useWaiting } from './use-waiting';
import { WorkspaceMenu } from './workspace-menu';

export type Overlay = 'menu' | 'palette' | 'shortcuts' | 'password';

export function Sidebar({
  isLive,
  open,
}: {
  isLive: boolean;
  open(overlay: Overlay): void;
}): ReactNode {
  const sections = sectionsFor(useMe());
  const { proposals = 0, questions = 0 } = useWaiting() ?? {};
  const waiting = proposals + questions;
  return (
    <Stack h="100%" gap={1} p={10}>
      <WorkspaceMenu />
      <UnstyledButton className={classes.item} mt={6} onClick={() => open('palette')}>
        <IconSearch size={17} stroke={1.7} aria-hidden />
        Search
        <Kbd size="xs" ml="auto" visibleFrom="sm">
          {MODIFIER} K
        </Kbd>
      </UnstyledButton>
      <Box flex={1} style={{ overflowY: 'auto' }}>
        {sections.map(({ path, label, icon: Icon, group }, index) => (
          <Fragment key={path}>
            {group !== sections[index - 1]?.group && (
              <Text size="xs" fw={500} c="dimmed" px={10} mt="md" mb={4}>
                {group}
              </Text>
            )}
            <NavLink to={path} className={classes.item}>
              <Icon size={17} stroke={1.7} aria-hidden />
              {label}
              {path === '/inbox' && waiting > 0 && (
                <Badge ml="auto" variant="filled" size="sm" radius="xl">
                  {waiting > 999 ? '999+' : waiting}
                </Badge>
              )}
            </NavLink>
          </Fragment>
        ))}
      </Box>
      <div role="status">
        {!isLive && (
          <Badge color="yellow" fullWidth mb={6}>
            Reconnecting to Playbus…
          </Badge>
        )}
      </div>
      <AccountMenu onPassword={() => open('password')} onShortcuts={() => open('shortcuts')} />
    </Stack>
  );
}
