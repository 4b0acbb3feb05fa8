import { type ReactNode, useSyncExternalStore } from 'react';
import { relativeWords } from './time-words';

const readers = new Set<() => void>();
setInterval(() => readers.forEach((read) => read()), 15_000);

function follow(read: () => void): () => void {
  readers.add(read);
  return () => readers.delete(read);
}

/** "5m ago", kept up to date, with the exact time on hover. */
export function RelativeTime({ time }: { time: string }): ReactNode {
  const words = useSyncExternalStore(follow, () => relativeWords(Date.parse(time) - Date.now()));
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {words}
    </time>
  );
}
