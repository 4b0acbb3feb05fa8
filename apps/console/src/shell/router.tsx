import { createBrowserRouter, type RouteObject } from 'react-router';
import { SignedIn } from '../session/signed-in';
import { Loading } from '../ui/states';
import { Crash, NotFound } from './dead-ends';
import { sectionAt } from './sections';
import { Shell } from './shell';

type LazyPage = Pick<RouteObject, 'Component'>;

const added = new Set<RouteObject[]>();

export const router = createBrowserRouter(
  [
    {
      path: '/sign-in',
      lazy: (): Promise<LazyPage> => import('../session/sign-in-page'),
      errorElement: <Crash />,
      hydrateFallbackElement: <Loading />,
    },
    {
      element: (
        <SignedIn>
          <Shell />
        </SignedIn>
      ),
      errorElement: <Crash />,
      hydrateFallbackElement: <Loading />,
      children: [
        {
          id: 'pages',
          errorElement: <Crash />,
          children: [
            { index: true, lazy: (): Promise<LazyPage> => import('../home/home-page') },
            { path: '*', element: <NotFound /> },
          ],
        },
      ],
    },
  ],
  {
    // A section's code is fetched when someone first goes there.
    async patchRoutesOnNavigation({ path, patch }): Promise<void> {
      const { routes } = (await sectionAt(path)?.load?.()) ?? {};
      if (!routes || added.has(routes)) return;
      added.add(routes);
      patch('pages', routes);
    },
  },
);
