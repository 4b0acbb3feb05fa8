import { useMe } from '../session/me';
import { useHandles } from '../tasks/names';

/** Names a user in a sentence. */
export function useNames(): (userId: string) => string {
  const { user } = useMe();
  const handleOf = useHandles();
  return (userId) => (userId === user.id ? 'you' : (handleOf(userId) ?? 'someone else'));
}
