import { useQuery } from '@tanstack/react-query';
import { useClient } from '../session/client';
import { hasRole, useMe } from '../session/me';

/** Names a user by id. A member may not list users, and so learns only which one is theirs. */
export function useNames(): (userId: string) => string {
  const me = useMe();
  const { users } = useClient();
  const { data } = useQuery({
    queryKey: ['users', 'names'],
    queryFn: () => users.list({ limit: 500 }),
    enabled: hasRole(me, 'developer'),
    staleTime: Infinity,
  });
  return (userId) =>
    userId === me.user.id
      ? 'you'
      : (data?.items.find(({ id }) => id === userId)?.handle ?? 'someone else');
}
