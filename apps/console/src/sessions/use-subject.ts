import type { Entity, SessionSummary } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { useClient } from '../session/client';

const FRESH_MS = 60_000;

/** Not live: a board would read each of its records again at every change to any record. */
export function useSubject({ subjectEntityId: id }: SessionSummary): Entity | undefined {
  const { entities } = useClient();
  return useQuery({
    queryKey: ['session-subjects', id],
    queryFn: () => entities.get(id as string),
    enabled: id !== null,
    staleTime: FRESH_MS,
  }).data;
}
