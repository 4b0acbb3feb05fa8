import type { ReactNode } from 'react';
import type { RouteObject } from 'react-router';
import { useParameter } from '../tasks/parts';
import { TaskHost } from '../tasks/task-host';
import { KindsPage } from './kinds-page';
import { RecordPage } from './record-page';
import { TablePage } from './table-page';

function Records(): ReactNode {
  const [kind] = useParameter('kind');
  return kind ? <TablePage key={kind} kind={kind} /> : <KindsPage />;
}

export const routes: RouteObject[] = [
  {
    path: '/records',
    element: <TaskHost />,
    children: [
      { index: true, element: <Records /> },
      { path: ':id', element: <RecordPage /> },
      { path: ':kind/:id', element: <RecordPage /> },
    ],
  },
];
