import type { RouteObject } from 'react-router';
import { Page } from '../ui/page';

export const routes: RouteObject[] = [{ path: '/inbox/*', element: <Page title="Inbox" /> }];
