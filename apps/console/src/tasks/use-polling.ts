import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect } from 'react';
import type { Paged } from '../ui/use-paged';

export const POLLING_MS = 5000;

/** For a list that changes without an event, and so without a live notice. */
export function usePolling({ query: { refetch } }: Paged<unknown>): void {
  const isVisible = useDocumentVisibility() === 'visible';
  useEffect(() => {
    if (!isVisible) return;
    const timer = setInterval(() => void refetch({ cancelRefetch: false }), POLLING_MS);
    return (): void => clearInterval(timer);
  }, [isVisible, refetch]);
}
