import type { RouteObject } from 'react-router';
import { ListPage } from './list-page';

export const routes: RouteObject[] = [
  { path: '/simulations', element: <ListPage /> },
  {
    path: '/simulations/:id',
    lazy: (): Promise<Pick<RouteObject, 'Component'>> => import('./report-page'),
  },
];
