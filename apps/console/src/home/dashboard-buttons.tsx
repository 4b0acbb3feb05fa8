import { useQuery } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense } from 'react';
import { client } from '../session/client';
import { readAll } from '../tasks/names';

// Its forms are fetched only by a workspace that has such a button.
const ButtonRow = lazy(async () => ({ default: (await import('./button-row')).ButtonRow }));

export function DashboardButtons(): ReactNode {
  const { data: buttons = [] } = useQuery({
    queryKey: ['buttons', 'dashboard'],
    queryFn: () => readAll((paging) => client.buttons.list({ surface: 'dashboard', ...paging })),
    // One that names only a kind belongs beside that kind's records.
    select: (all) => all.filter(({ surfaces, profileSlug }) => surfaces.length > 0 || !profileSlug),
  });
  return <Suspense>{buttons.length > 0 && <ButtonRow buttons={buttons} />}</Suspense>;
}
