import { PlaybusError } from '@playbus/client';
import { stringifyJson } from '@playbus/contracts';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';

export function isSignedOut(error: unknown): boolean {
  return error instanceof PlaybusError && error.status === 401;
}

function checkSession(error: unknown): void {
  if (isSignedOut(error)) void queries.invalidateQueries({ queryKey: ['me'] });
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }): void =>
      queryKey[0] === 'me' ? undefined : checkSession(error),
  }),
  mutationCache: new MutationCache({ onError: checkSession }),
  defaultOptions: {
    // The server may be on this machine, and so in reach while the browser says it is offline.
    mutations: { networkMode: 'always' },
    queries: {
      networkMode: 'always',
      queryKeyHashFn: (key): string => stringifyJson(key),
      retry: (failures, error): boolean =>
        failures < 2 && error instanceof PlaybusError && (error.status ?? 503) >= 500,
    },
  },
});
