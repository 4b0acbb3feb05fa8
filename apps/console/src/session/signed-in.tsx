import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Failure, Loading } from '../ui/states';
import { client } from './client';
import { MeContext } from './me';

export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const { data, error, refetch } = useQuery({ queryKey: ['me'], queryFn: () => client.me() });
  if (data) return <MeContext value={data}>{children}</MeContext>;
  return error ? <Failure error={error} retry={refetch} /> : <Loading />;
}
