import { randomUUID } from 'node:crypto';
import { Controller, Param, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiExtraModels, ApiProduces, getSchemaPath } from '@nestjs/swagger';
import {
  eventKeys,
  type EventView,
  explainEvent,
  maySee,
  notFound,
  Refusal,
  type TriggerDecision,
} from '@playbus/contracts';
import { derivedId, EventLog, listEvents, toEventView } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import type { FastifyReply } from 'fastify';
import { DataSource } from 'typeorm';
import { Backlog } from '../edge/backlog';
import { type Listing, listing, pageOf } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { bearerKey } from '../edge/key.guard';
import { Principals } from '../edge/principals';
import { type CalledRequest, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { seenBy } from '../runs/visibility';
import { appendEvent, type Receipt } from './append-event';
import { isCloudMessage, readCloudMessage } from './cloud-message';
import { EventDto, EventQuery, EventStreamQuery } from './event.dto';
import { toFilter } from './event-filter';
import { EventStreams } from './event-streams';
import { readEvents } from './read-events';

const ONE_EVENT = { $ref: getSchemaPath(EventDto) };

@Controller('events')
export class EventsController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly services: Services,
    private readonly settings: Settings,
    private readonly streams: EventStreams,
    private readonly principals: Principals,
    private readonly backlog: Backlog,
  ) {}

  @Route('POST', '', 'Publish one event or a batch, plain or as CloudEvents', {
    scopes: ['events.publish', 'hub-protocol.write'],
    status: 202,
  })
  @ApiExtraModels(EventDto)
  @ApiBody({ schema: { oneOf: [ONE_EVENT, { type: 'array', items: ONE_EVENT }] } })
  async publish(@Req() { caller, body, headers }: CalledRequest): Promise<{ events: Receipt[] }> {
    unlessRefused(this.backlog.check(caller.workspaceId));
    const { limits } = this.settings;
    const events = isCloudMessage(headers)
      ? readCloudMessage(headers, (body as Buffer | undefined) ?? Buffer.alloc(0), limits)
      : readEvents(body, Number(headers['content-length'] ?? Infinity), limits);
    const { requestKey } = caller;
    const receipts = unlessRefused(events).map((event, index) => {
      const id = event.id ?? (requestKey ? derivedId(requestKey, index) : randomUUID());
      return appendEvent(this.log, caller, id, event);
    });
    return { events: await Promise.all(receipts) };
  }

  @Route('GET', '', 'List events, newest first')
  async list(
    @Who() caller: Caller,
    @Query() query: EventQuery,
  ): Promise<Listing<'events', EventView>> {
    const request = { ...toFilter(caller, query), ...pageOf(query) };
    const events = await listEvents(this.database, request, this.settings.limits.outputBytes);
    return listing('events', unlessRefused(events));
  }

  @Route('GET', 'stream', 'Follow the log as server-sent events. Takes `Last-Event-ID`')
  @ApiProduces('text/event-stream')
  async stream(
    @Req() request: CalledRequest,
    @Query() query: EventStreamQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const filter = toFilter(request.caller, query);
    // Someone who follows what happens now is not to be flooded with an import.
    filter.liveOnly = !filter.since;
    const lastEventId = request.headers['last-event-id']?.toString();
    const last = query.last ? Number(query.last) : undefined;
    const start = unlessRefused(await this.streams.startOf(filter, { lastEventId, last }));
    const key = bearerKey(request) ?? '';
    const mayRead = async (): Promise<boolean> => {
      const reader = await this.principals.find(key, filter.workspaceId);
      // After a change of role the reader comes back, and gets what they may see now.
      return !(reader instanceof Refusal) && seenBy(reader).visibleTo === filter.visibleTo;
    };
    await this.streams.serve({ response: reply.hijack().raw, filter, start, mayRead });
  }

  @Route('GET', ':id', 'Read an event')
  async read(@Who() caller: Caller, @Param('id') id: string): Promise<EventView> {
    const { workspaceId, visibleTo } = seenBy(caller);
    const found = await Promise.all(eventKeys(id).map((key) => this.log.find(workspaceId, key)));
    const event = found.find((candidate) => candidate?.data);
    if (event && maySee(visibleTo, event.actor.privateTo)) return toEventView(event);
    throw new Refused(notFound('event', id));
  }

  @Route('GET', ':id/content', 'Read an event, also one whose id is `stream` or `export`')
  content(@Who() caller: Caller, @Param('id') id: string): Promise<EventView> {
    return this.read(caller, id);
  }

  @Route('GET', ':id/decisions', 'Say why each trigger did or did not fire for an event')
  async decisions(
    @Who() caller: Caller,
    @Param('id') id: string,
  ): Promise<{ decisions: TriggerDecision[] }> {
    return { decisions: await this.services.ask(explainEvent, { ...seenBy(caller), id }) };
  }
}
