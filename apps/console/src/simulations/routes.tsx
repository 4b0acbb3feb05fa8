import type { RouteObject } from 'react-router';
import { ForRole } from '../tasks/parts';
import { ListPage } from './list-page';

export const routes: RouteObject[] = [
  {
    path: '/simulations',
    element: <ForRole role="developer" />,
    children: [
      { index: true, element: <ListPage /> },
      {
        path: ':id',
        lazy: (): Promise<Pick<RouteObject, 'Component'>> => import('./report-page'),
      },
    ],
  },
];
