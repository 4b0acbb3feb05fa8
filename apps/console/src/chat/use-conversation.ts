import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { useMe } from '../session/me';
import { Conversation, type Snapshot } from './conversation';

const WHILE_RUNNING_MS = 300;

/** The console is loaded anew for another user or workspace. */
let current: Conversation | undefined;

interface Following {
  conversation: Conversation;
  snapshot: Snapshot;
  listening: UseQueryResult;
}

export function useConversation(): Following {
  const { user, workspace } = useMe();
  const conversation = (current ??= new Conversation(`playbus.chat.${workspace.id}.${user.id}`));
  const snapshot = useSyncExternalStore(conversation.subscribe, conversation.read);
  const { state, run, question } = snapshot;
  const listen = {
    queryFn: (): Promise<null> => conversation.listen().then(() => null),
    enabled: state.run !== undefined,
  };
  const listening = useQuery({
    ...listen,
    queryKey: ['runs', 'chat', state.run?.id],
    refetchInterval: run?.status === 'running' && !question && WHILE_RUNNING_MS,
  });
  // A question is listed a moment after its run has begun to wait.
  useQuery({ ...listen, queryKey: ['questions', 'chat', state.run?.id], initialData: null });
  return { conversation, snapshot, listening };
}
