import type { RouteObject } from 'react-router';
import { ActionLog } from './action-log';
import { Approvals } from './approvals/approvals';
import { InboxPage } from './inbox-page';
import { Notifications } from './notifications';
import { Questions } from './questions';
import { WaitingWork } from './waiting-work';

export const routes: RouteObject[] = [
  {
    path: '/inbox',
    element: <InboxPage />,
    children: [
      { index: true, element: <Approvals /> },
      { path: 'questions', element: <Questions /> },
      { path: 'work', element: <WaitingWork /> },
      { path: 'notifications', element: <Notifications /> },
      { path: 'log', element: <ActionLog /> },
      { path: ':id', element: <Approvals /> },
    ],
  },
];
