import { useWindowEvent } from '@mantine/hooks';
import { isShortcut } from '../ui/keys';

/** A page's shortcuts, by key. One that is `false` or absent is free for others. */
export function useKeys(keys: Record<string, ((event: KeyboardEvent) => unknown) | false>): void {
  useWindowEvent('keydown', (event) => {
    const act = isShortcut(event) && Object.hasOwn(keys, event.key) && keys[event.key];
    if (!act) return;
    event.preventDefault();
    act(event);
  });
}
