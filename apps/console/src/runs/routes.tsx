import type { RouteObject } from 'react-router';
import { Page } from '../ui/page';

export const routes: RouteObject[] = [{ path: '/runs/*', element: <Page title="Control Room" /> }];
