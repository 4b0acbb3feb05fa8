import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { invalidField, type LoggedEvent, Refusal, stringifyJson } from '@playbus/contracts';
import { type EventFilter, isOutage, LogTail, toEventView } from '@playbus/event-store';
import { DataSource } from 'typeorm';

const POLL_MS = 100;
const HEARTBEAT_MS = 10_000;
/** A reader that takes nothing for this long is cut off. It can come back where it was. */
const STALL_MS = 60_000;
/** An event gets its time before it commits, so a stream stays open this long past its `until`. */
const LATE_COMMIT_MS = 45_000;

interface Listener {
  response: ServerResponse;
  filter: EventFilter;
  /** The position after which to begin. */
  start: number;
  mayRead(): Promise<boolean>;
}

function frame(event: LoggedEvent): string {
  return `id: ${event.position}\ndata: ${stringifyJson(toEventView(event))}\n\n`;
}

/** A frame without data moves a reader's `Last-Event-ID` on, and is no event to it. */
function heartbeat(position: number): string {
  return `: heartbeat\nid: ${position}\n\n`;
}

/** Feeds the log to listeners as server-sent events, each at the pace at which it reads. */
@Injectable()
export class EventStreams implements OnModuleDestroy {
  private readonly logger = new Logger(EventStreams.name);
  private readonly tail: LogTail;
  private readonly open = new Set<ServerResponse>();
  private nextPoll?: Promise<number>;
  private closed = false;

  constructor(database: DataSource) {
    this.tail = new LogTail(database);
  }

  onModuleDestroy(): void {
    this.closed = true;
    for (const response of this.open) response.destroy();
  }

  /** Where a stream begins: where it broke off, else in the past that it asks for, else now. */
  async startOf(
    filter: EventFilter,
    { lastEventId, last }: { lastEventId?: string; last?: number },
  ): Promise<number | Refusal> {
    const horizon = await this.tail.horizon();
    if (lastEventId) {
      if (/^\d+$/.test(lastEventId) && Number(lastEventId) <= horizon) return Number(lastEventId);
      const message = 'Last-Event-ID must be the value of an "id:" line that this stream sent.';
      return invalidField('Last-Event-ID', 'invalid_last_event_id', message);
    }
    if (!filter.since && !last) return horizon;
    return Math.min(horizon, await this.tail.before(filter, last));
  }

  /** Resolves when the stream has ended. After a failure, the listener can resume. */
  async serve(listener: Listener): Promise<void> {
    const { response } = listener;
    response.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-store',
      // Keeps nginx from holding events back.
      'x-accel-buffering': 'no',
      connection: 'close',
    });
    this.open.add(response);
    try {
      if (response.req.method !== 'HEAD') await this.feed(listener);
      response.end();
    } catch (error) {
      if (!isOutage(error) && !response.destroyed) this.logger.error(error);
      response.destroy();
    }
    if (response.closed) this.open.delete(response);
    else response.once('close', () => this.open.delete(response));
  }

  private async feed({ response, filter, start, mayRead }: Listener): Promise<void> {
    const endsAt = filter.until ? Date.parse(filter.until) + LATE_COMMIT_MS : Infinity;
    let position = start;
    let horizon = start;
    let isLastRound = false;
    let sentAt = Date.now();
    await send(response, heartbeat(position));
    while (!response.destroyed && !this.closed) {
      if (position >= horizon) {
        if (isLastRound) return send(response, 'event: end\ndata: {}\n\n');
        isLastRound = Date.now() > endsAt;
        horizon = await this.poll();
      }
      const page = position < horizon ? await this.tail.read(filter, position, horizon) : undefined;
      if (!(await mayRead())) return;
      position = page?.reached ?? position;
      const text = page?.events.map(frame).join('');
      if (!text && Date.now() - sentAt < HEARTBEAT_MS) continue;
      await send(response, text || heartbeat(position));
      sentAt = Date.now();
    }
  }

  /** One look at the log serves all who wait, and there is none while nobody does. */
  private poll(): Promise<number> {
    this.nextPoll ??= sleep(POLL_MS).then(() => {
      this.nextPoll = undefined;
      return this.tail.horizon();
    });
    return this.nextPoll;
  }
}

/** Resolves once the reader has room for more, so that at most a page waits in memory. */
async function send(response: ServerResponse, text: string): Promise<void> {
  if (response.destroyed || response.write(text)) return;
  const gone = new AbortController();
  const giveUp = (): void => gone.abort();
  const timer = setTimeout(() => response.destroy(), STALL_MS);
  response.once('close', giveUp);
  try {
    await once(response, 'drain', { signal: gone.signal });
  } finally {
    clearTimeout(timer);
    response.off('close', giveUp);
  }
}
