import { Anchor } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { Proposed } from '@playbus/client';
import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { messageOf } from './states';

interface ActionOptions<Input, Result> {
  /** Shown when it has worked. */
  done?: string | ((result: Result) => string);
  /** The first elements of the query keys that it outdates. */
  refresh?: string[];
  onSuccess?(result: Result, input: Input): unknown;
  /** For a form that shows `error` itself. */
  quiet?: boolean;
}

/** A write that tells the user how it went: done, refused, or waiting for someone's approval. */
export function useAction<Input = void, Result = unknown>(
  perform: (input: Input) => Promise<Result>,
  { done, refresh = [], onSuccess, quiet }: ActionOptions<Input, Result> = {},
): UseMutationResult<Result, Error, Input> {
  const queries = useQueryClient();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (input) => perform(input),
    // The input may be a password or a secure answer, which must not outlast its form.
    gcTime: 0,
    onSuccess: (result, input) => {
      const message = typeof done === 'function' ? done(result) : done;
      if (message) notifications.show({ color: 'green', message, role: 'status' });
      onSuccess?.(result, input);
    },
    onError: (error) => {
      if (error instanceof Proposed) {
        const { proposalId, message: reason } = error.answer;
        const message = (
          <>
            {reason}{' '}
            <Anchor component="button" size="sm" onClick={() => navigate(`/inbox/${proposalId}`)}>
              Open the proposal
            </Anchor>
          </>
        );
        notifications.show({
          color: 'yellow',
          title: 'Waits for approval',
          message,
          autoClose: 10_000,
        });
      } else if (!quiet) {
        notifications.show({ color: 'red', message: messageOf(error), autoClose: 10_000 });
      }
    },
    onSettled: () => {
      for (const topic of refresh) void queries.invalidateQueries({ queryKey: [topic] });
    },
  });
}
