import type { RouteObject } from 'react-router';
import { ForRole } from '../tasks/parts';
import { TaskHost } from '../tasks/task-host';
import { DeadLettersPage } from './dead-letters-page';
import { EventPage } from './event-page';
import { LogPage } from './log-page';
import { ReplayPage, ReplaysPage } from './replays';

export const routes: RouteObject[] = [
  {
    path: '/events',
    element: <TaskHost />,
    children: [
      { index: true, element: <LogPage /> },
      { path: ':id', element: <EventPage /> },
      {
        element: <ForRole role="admin" />,
        children: [
          { path: 'replays', element: <ReplaysPage /> },
          { path: 'replays/:id', element: <ReplayPage /> },
          { path: 'dead-letters', element: <DeadLettersPage /> },
        ],
      },
    ],
  },
];
