import { randomUUID } from 'node:crypto';
import { Controller, Param, Query, Req } from '@nestjs/common';
import { ApiBody, ApiExtraModels, getSchemaPath } from '@nestjs/swagger';
import {
  type EventView,
  explainEvent,
  outsideEventKey,
  type TriggerDecision,
} from '@playbus/contracts';
import { derivedId, EventLog, listEvents } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { checkPattern, patternRegex } from '@playbus/triggers';
import { DataSource } from 'typeorm';
import { type Listing, listing, toInstant } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type CalledRequest, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { refuseProblems } from '../edge/validation';
import { EventDto, EventQuery } from './event.dto';
import { readEvents } from './read-events';

interface Receipt {
  id: string;
  duplicate: boolean;
}

const ONE_EVENT = { $ref: getSchemaPath(EventDto) };

@Controller('events')
export class EventsController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly services: Services,
    private readonly settings: Settings,
  ) {}

  @Route('POST', '', 'Publish one event or a batch', {
    scopes: ['events.publish', 'hub-protocol.write'],
    status: 202,
  })
  @ApiExtraModels(EventDto)
  @ApiBody({ schema: { oneOf: [ONE_EVENT, { type: 'array', items: ONE_EVENT }] } })
  async publish(@Req() { caller, body, headers }: CalledRequest): Promise<{ events: Receipt[] }> {
    const { workspaceId, actor, requestKey } = caller;
    const bodyBytes = Number(headers['content-length'] ?? Infinity);
    const events = unlessRefused(readEvents(body, bodyBytes, this.settings.limits));
    const receipts = events.map(
      async ({ id, type, subjectId, data = {} }, index): Promise<Receipt> => {
        id ??= requestKey ? derivedId(requestKey, index) : randomUUID();
        const { stream, version } = outsideEventKey(id);
        const event = { stream, version, type, subjectId, data };
        const appended = await this.log.append({ workspaceId, actor, events: [event] });
        return { id, duplicate: appended === 'conflict' };
      },
    );
    return { events: await Promise.all(receipts) };
  }

  @Route('GET', '', 'List events, newest first')
  async list(
    @Who() { workspaceId }: Caller,
    @Query() query: EventQuery,
  ): Promise<Listing<'events', EventView>> {
    const { type, subjectId, since, until, page } = query;
    const problems = type ? checkPattern(type).filter(({ severity }) => severity === 'error') : [];
    refuseProblems(problems.map((problem) => ({ ...problem, path: 'type' })));
    const events = await listEvents(this.database, {
      workspaceId,
      typeRegex: type && patternRegex(type),
      subjectId,
      since: toInstant(since),
      until: toInstant(until),
      ...page,
    });
    return listing('events', unlessRefused(events));
  }

  @Route('GET', ':id/decisions', 'Say why each trigger did or did not fire for an event')
  async decisions(
    @Who() { workspaceId }: Caller,
    @Param('id') id: string,
  ): Promise<{ decisions: TriggerDecision[] }> {
    return { decisions: await this.services.ask(explainEvent, { workspaceId, id }) };
  }
}
