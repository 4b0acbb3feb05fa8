import { type EventView, parseJson } from '@playbus/contracts';
import { PlaybusError } from './playbus-error';
import type { Transport } from './transport';

export interface Following {
  /** Begin with this many of the latest events. */
  last?: number;
  /** Ends the stream. */
  signal?: AbortSignal;
}

interface Frame {
  id?: string;
  event?: string;
  data?: string;
}

const RECONNECT_MS = 1000;

/** The frames of Playbus's own streams: lines end in LF, and no field comes twice. */
export async function* frames(body: ReadableStream<string>): AsyncGenerator<Frame> {
  const reader = body.getReader();
  let rest = '';
  try {
    for (;;) {
      // A broken connection is an end like any other: the caller resumes.
      const chunk = await reader.read().catch(() => undefined);
      if (chunk?.value === undefined) return;
      const whole = (rest + chunk.value).split('\n\n');
      rest = whole.pop() ?? '';
      for (const frame of whole) {
        const fields = frame.matchAll(/(?:^|\n)(id|event|data): ([^\n]*)/g);
        yield Object.fromEntries([...fields].map(([, name, value]) => [name, value])) as Frame;
      }
    }
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

/** Throws if the stream cannot be opened, or is later refused. An outage after that is waited out. */
export async function* followEvents(
  transport: Transport,
  { signal, ...query }: Following = {},
): AsyncGenerator<EventView> {
  const headers: Record<string, string> = {};
  while (!signal?.aborted) {
    try {
      const body = await transport.openStream('/events/stream', query, { headers, signal });
      for await (const { id, event, data } of frames(body)) {
        if (event === 'end' || signal?.aborted) return;
        if (id) headers['last-event-id'] = id;
        if (data) yield parseJson(data) as unknown as EventView;
      }
    } catch (error) {
      const isOutage = error instanceof PlaybusError && (error.status ?? 503) >= 500;
      if (!signal?.aborted && !(isOutage && headers['last-event-id'])) throw error;
    }
    if (!signal?.aborted) await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}
