import type { RouteObject } from 'react-router';
import { ListPage } from './lists/list-page';

export const routes: RouteObject[] = (['playbook', 'automation'] as const).flatMap((kind) => [
  { path: `/${kind}s`, element: <ListPage key={kind} kind={kind} /> },
  {
    path: `/${kind}s/:id`,
    lazy: async (): Promise<Pick<RouteObject, 'element'>> => {
      const { EditorPage } = await import('./editor-page');
      return { element: <EditorPage kind={kind} /> };
    },
  },
]);
