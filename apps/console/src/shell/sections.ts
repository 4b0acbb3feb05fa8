import type { Me, Role } from '@playbus/contracts';
import {
  IconActivity,
  IconBolt,
  IconBook2,
  IconDatabase,
  IconFlask,
  IconHome,
  IconInbox,
  IconLayoutKanban,
  IconMessageCircle,
  IconPlayerPlay,
  IconSettings,
  type TablerIcon,
} from '@tabler/icons-react';
import type { RouteObject } from 'react-router';
import { hasRole } from '../session/me';

export interface Section {
  path: string;
  label: string;
  icon: TablerIcon;
  /** Pressed after G. */
  key: string;
  group?: string;
  /** The least role that is shown it. The API decides what each may do there. */
  role?: Role;
  load?(): Promise<{ routes: RouteObject[] }>;
}

// prettier-ignore
const SECTIONS: Section[] = [
  { path: '/', label: 'Home', icon: IconHome, key: 'h' },
  { path: '/inbox', label: 'Inbox', icon: IconInbox, key: 'i', load: () => import('../inbox/routes') },
  { path: '/chat', label: 'Chat', icon: IconMessageCircle, key: 'c', load: () => import('../chat/routes') },
  { path: '/runs', label: 'Control Room', icon: IconPlayerPlay, key: 'r', group: 'Work', load: () => import('../runs/routes') },
  { path: '/sessions', label: 'Sessions', icon: IconLayoutKanban, key: 'w', group: 'Work', load: () => import('../sessions/routes') },
  { path: '/records', label: 'Records', icon: IconDatabase, key: 'd', group: 'Work', load: () => import('../records/routes') },
  { path: '/playbooks', label: 'Playbooks', icon: IconBook2, key: 'p', group: 'Build', load: () => import('../editor/routes') },
  { path: '/automations', label: 'Automations', icon: IconBolt, key: 'a', group: 'Build', load: () => import('../editor/routes') },
  { path: '/simulations', label: 'Simulations', icon: IconFlask, key: 'm', group: 'Build', role: 'developer', load: () => import('../simulations/routes') },
  { path: '/events', label: 'Events', icon: IconActivity, key: 'e', group: 'Manage', role: 'developer', load: () => import('../events/routes') },
  { path: '/settings', label: 'Settings', icon: IconSettings, key: 's', group: 'Manage', role: 'developer', load: () => import('../settings/routes') },
];

export function sectionsFor(me: Me): Section[] {
  return SECTIONS.filter(({ role = 'member' }) => hasRole(me, role));
}

export function sectionAt(pathname: string): Section | undefined {
  return SECTIONS.find(({ path }) => path === `/${pathname.split('/')[1] ?? ''}`);
}
