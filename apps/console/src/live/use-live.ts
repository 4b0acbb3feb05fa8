import { parseJson } from '@playbus/contracts';
import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect, useState } from 'react';
import { client } from '../session/client';
import { outdate, outdateAll } from './outdate';

const RECONNECT_MS = 1500;
/** The server writes every 5 seconds. */
const SILENCE_MS = 20_000;

/** Resolves or throws when the connection ends. */
async function listen(stop: AbortSignal, onOpen: () => void): Promise<void> {
  const silence = new AbortController();
  const signal = AbortSignal.any([stop, silence.signal]);
  const reader = (await client.openStream('/live', {}, { headers: {}, signal })).getReader();
  onOpen();
  for (let rest = ''; ;) {
    const timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const { value } = await reader.read().finally(() => clearTimeout(timer));
    if (value === undefined) return;
    const frames = (rest + value).split('\n\n');
    rest = frames.pop() ?? '';
    outdate(frames.flatMap((frame) => parseJson(frame.slice('data: '.length)) as string[]));
  }
}

/**
 * Refreshes queries as the server reports changes, and says whether it can. A hidden tab lets go,
 * since a browser has only six connections to a host.
 */
export function useLive(): boolean {
  const isVisible = useDocumentVisibility() === 'visible';
  const [failures, setFailures] = useState(0);
  useEffect(() => {
    if (!isVisible) return undefined;
    const stop = new AbortController();
    const onOpen = (): void => {
      setFailures(0);
      outdateAll();
    };
    void (async (): Promise<void> => {
      for (;;) {
        await listen(stop.signal, onOpen).catch(() => undefined);
        if (stop.signal.aborted) return;
        // The server ends the stream when the sign-in ends or its role changes.
        outdate(['me']);
        setFailures((count) => count + 1);
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    })();
    return (): void => stop.abort();
  }, [isVisible]);
  return failures < 2;
}
