import type { RouteObject } from 'react-router';
import { SessionPage } from './detail/session-page';
import { SessionsPage } from './sessions-page';

export const routes: RouteObject[] = [
  { path: '/sessions', element: <SessionsPage /> },
  { path: '/sessions/:id', element: <SessionPage /> },
];
