import { ActionIcon, AppShell, Burger, Button, Drawer, Group, Modal, Text } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Outlet, useLocation } from 'react-router';
import { useLive } from '../live/use-live';
import { useMe } from '../session/me';
import { PasswordForm } from '../session/password-form';
import { Palette } from './palette';
import classes from './shell.module.css';
import { ShortcutList, useShortcuts } from './shortcuts';
import { type Overlay, Sidebar } from './sidebar';

export function Shell(): ReactNode {
  const { workspace } = useMe();
  const isLive = useLive();
  const [overlay, setOverlay] = useState<Overlay>();
  const close = (): void => setOverlay(undefined);
  useEffect(close, [useLocation().key]);
  useHotkeys([['mod+K', (): void => setOverlay('palette')]], []);
  useShortcuts(() => setOverlay('shortcuts'));
  const sidebar = <Sidebar isLive={isLive} open={setOverlay} />;
  return (
    <AppShell
      header={{ height: { base: 48, sm: 0 } }}
      navbar={{ width: 228, breakpoint: 'sm', collapsed: { mobile: true } }}
    >
      <Button component="a" href="#page" className={classes.skip}>
        Skip to the page
      </Button>
      <AppShell.Header hiddenFrom="sm" className={classes.bar}>
        <Group h="100%" px="sm" justify="space-between" wrap="nowrap">
          <Burger size="sm" aria-label="Open the menu" onClick={() => setOverlay('menu')} />
          <Text fw={600} truncate>
            {workspace.name}
          </Text>
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            aria-label="Search"
            onClick={() => setOverlay('palette')}
          >
            <IconSearch size={18} />
          </ActionIcon>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar visibleFrom="sm" className={classes.bar} aria-label="Sections">
        {sidebar}
      </AppShell.Navbar>
      <AppShell.Main id="page">
        <Outlet />
      </AppShell.Main>
      <Drawer
        opened={overlay === 'menu'}
        onClose={close}
        size={280}
        title="Playbus"
        styles={{ body: { padding: 0, height: 'calc(100% - 60px)' } }}
      >
        {sidebar}
      </Drawer>
      <Modal.Root
        opened={overlay === 'palette'}
        onClose={close}
        size={580}
        yOffset="14vh"
        padding={0}
        radius="lg"
        transitionProps={{ duration: 0 }}
      >
        <Modal.Overlay />
        <Modal.Content aria-label="Search and commands">
          <Palette close={close} />
        </Modal.Content>
      </Modal.Root>
      <Modal opened={overlay === 'shortcuts'} onClose={close} title="Keyboard shortcuts">
        <ShortcutList />
      </Modal>
      <Modal opened={overlay === 'password'} onClose={close} title="Your password" size="sm">
        <PasswordForm onDone={close} />
      </Modal>
    </AppShell>
  );
}
