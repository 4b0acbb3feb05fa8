import { useQuery } from '@tanstack/react-query';
import { client } from '../session/client';

/** How many proposals and questions wait in the inbox. */
export function useWaiting(): { proposals: number; questions: number } | undefined {
  const { data: proposals } = useQuery({
    queryKey: ['proposals', 'waiting-count'],
    queryFn: async () =>
      (await client.page('/proposals', 'proposals', { limit: 1, view: 'basic' })).total,
  });
  const { data: questions } = useQuery({
    queryKey: ['questions', 'waiting-count'],
    queryFn: async () => (await client.questions.list({ limit: 1 })).total,
  });
  return proposals === undefined || questions === undefined ? undefined : { proposals, questions };
}
