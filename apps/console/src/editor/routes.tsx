import type { RouteObject } from 'react-router';
import { Page } from '../ui/page';

export const routes: RouteObject[] = [
  { path: '/playbooks/*', element: <Page title="Playbooks" /> },
  { path: '/automations/*', element: <Page title="Automations" /> },
];
