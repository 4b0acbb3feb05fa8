import type { Proposal } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { useClient } from '../session/client';

/** A step's proposal, unless it is hidden: a member sees others' runs, but not their proposals. */
export function useProposal(id: string | null | undefined): Proposal | undefined {
  const { proposals } = useClient();
  return useQuery({
    queryKey: ['proposals', id],
    queryFn: () => proposals.get(id as string),
    enabled: Boolean(id),
  }).data;
}
