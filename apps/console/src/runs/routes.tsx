import type { RouteObject } from 'react-router';
import { RunsPage } from './runs-page';

export const routes: RouteObject[] = [
  { path: '/runs', element: <RunsPage /> },
  { path: '/runs/:id', lazy: (): Promise<Pick<RouteObject, 'Component'>> => import('./run-page') },
];
