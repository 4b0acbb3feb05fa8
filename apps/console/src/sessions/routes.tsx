import type { RouteObject } from 'react-router';
import { Page } from '../ui/page';

export const routes: RouteObject[] = [{ path: '/sessions/*', element: <Page title="Sessions" /> }];
