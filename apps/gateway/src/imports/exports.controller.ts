import { Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { ExportPage } from '@playbus/contracts';
import { KeyedConnection, readCursor, scanPage, toCursor } from '@playbus/event-store';
import { TextField } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { toFilter } from '../events/event-filter';
import { EventFilterQuery } from '../events/event.dto';
import { exportLine } from './export-line';

class ExportQuery extends EventFilterQuery {
  @TextField({ optional: true, description: 'The `nextCursor` of the page before.' })
  cursor?: string;
}

@Controller('events/export')
@ApiTags('Events')
export class ExportsController {
  constructor(private readonly connection: KeyedConnection) {}

  @Route('GET', '', 'Read the log as lines for an import, oldest first', { role: 'admin' })
  async page(@Who() caller: Caller, @Query() query: ExportQuery): Promise<ExportPage> {
    const cursor = unlessRefused(readCursor(query.cursor, (id) => /^\d{1,15}$/.test(id)));
    const page = await scanPage(this.connection, {
      ...toFilter(caller, query),
      after: cursor && { time: cursor.time, position: Number(cursor.id) },
      withDetail: true,
    });
    if (!page) return { lines: [], omitted: 0, nextCursor: null };
    const { events, reached } = page;
    const lines = events.map(exportLine).filter((line) => line !== undefined);
    const nextCursor = toCursor(reached.time, reached.position);
    return { lines, omitted: events.length - lines.length, nextCursor };
  }
}
