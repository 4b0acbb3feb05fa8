import { Container } from '@mantine/core';
import { PlaybusError } from '@playbus/client';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Navigate, useLocation } from 'react-router';
import { Failure, Loading } from '../ui/states';
import { client, reopen } from './client';
import { MeContext } from './me';
import { isSignedOut } from './queries';

export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const { pathname, search } = useLocation();
  const here = pathname + search;
  const { data, error, refetch } = useQuery({ queryKey: ['me'], queryFn: () => client.me() });
  // The workspace that this browser remembers was chosen by someone who signed in earlier.
  const isAstray = error instanceof PlaybusError && error.code === 'wrong_workspace';
  useEffect(() => (isAstray ? reopen(here) : undefined), [isAstray, here]);
  if (isSignedOut(error)) {
    return (
      <Navigate
        replace
        to={here === '/' ? '/sign-in' : `/sign-in?next=${encodeURIComponent(here)}`}
      />
    );
  }
  if (data) return <MeContext value={data}>{children}</MeContext>;
  return (
    <Container component="main" size="xs" pt="20vh">
      {error && !isAstray ? <Failure error={error} retry={refetch} /> : <Loading />}
    </Container>
  );
}
