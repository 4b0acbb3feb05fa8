import type { ServerResponse } from 'node:http';
import { Controller, type OnModuleDestroy, Req, Res } from '@nestjs/common';
import { ApiProduces, ApiTags } from '@nestjs/swagger';
import { Bus } from '@playbus/bus';
import {
  ACCESS_CHANGED,
  LIVE_WATCH,
  LIVE_WATCH_MS,
  liveChangesOf,
  parseJson,
  Refusal,
  stringifyJson,
  type TopicChange,
} from '@playbus/contracts';
import type { FastifyReply } from 'fastify';
import { bearerKey } from '../edge/key.guard';
import { Principals } from '../edge/principals';
import { type CalledRequest, Route } from '../edge/route';
import { topicsFor } from './topics';

@Controller('live')
@ApiTags('Console')
export class LiveController implements OnModuleDestroy {
  /** Each open stream, with the check of its reader's rights. */
  private readonly open = new Map<ServerResponse, () => void>();

  constructor(
    private readonly bus: Bus,
    private readonly principals: Principals,
  ) {
    // Later, once `Principals` has heard it too and forgotten what it knew.
    bus.onNotice(
      ACCESS_CHANGED,
      () => void setTimeout(() => this.open.forEach((check) => check()), 50),
    );
    // Nobody announces this, so it is heard only after a reconnection. The readers then come back
    // and read everything anew.
    bus.onNotice('live', () => this.onModuleDestroy());
  }

  onModuleDestroy(): void {
    for (const response of this.open.keys()) response.destroy();
  }

  @Route('GET', '', 'Hear which kinds of thing change, as server-sent events')
  @ApiProduces('text/event-stream')
  follow(@Req() request: CalledRequest, @Res() reply: FastifyReply): void {
    const { caller } = request;
    const { connection } = this.bus;
    const response = reply.hijack().raw;
    response.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
      connection: 'close',
    });
    if (request.method === 'HEAD' || response.destroyed) return void response.end();
    const send = (topics: string[]): void => {
      // Only a reader that has long stopped reading fills the buffer.
      if (!response.writableEnded && !response.write(`data: ${stringifyJson(topics)}\n\n`))
        response.destroy();
    };
    const subscription = connection.subscribe(liveChangesOf(caller.workspaceId), {
      callback: (error, message) => {
        const changes = error ? [] : (parseJson(message.string()) as unknown as TopicChange[]);
        const topics = topicsFor(caller, changes);
        if (topics.length > 0) send(topics);
      },
    });
    const check = (): void =>
      void this.principals.find(bearerKey(request) ?? '', caller.workspaceId).then(
        (reader) => (reader instanceof Refusal || reader.role !== caller.role) && response.end(),
        () => response.end(),
      );
    const beat = (): void => {
      if (!connection.isClosed()) connection.publish(LIVE_WATCH, caller.workspaceId);
      send([]);
      check();
    };
    const beats = setInterval(beat, LIVE_WATCH_MS);
    this.open.set(response, check);
    response.once('close', () => {
      clearInterval(beats);
      subscription.unsubscribe();
      this.open.delete(response);
    });
    beat();
  }
}
