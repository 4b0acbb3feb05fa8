import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Activity,
  type ActivityQuery,
  eventId,
  findUser,
  listActivity,
  type LoggedEvent,
  type Page,
  Refusal,
} from '@playbus/contracts';
import { findEvents } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { describeEvent, OWN_TYPES, SHARED_TYPES } from './describe';

type Row = Pick<LoggedEvent, 'position' | 'stream' | 'version' | 'type' | 'actor' | 'data'> &
  Pick<Activity, 'subjectId' | 'runId'> & { time: Date };

/** With `userId`, only that user's own work. */
function inFeed(bind: (value: unknown) => string, userId?: string): string {
  const isOwn = userId
    ? `${bind(userId)} IN (actor->>'userId', actor->>'startedBy', owner_id)`
    : 'TRUE';
  return `(type = ANY(${bind(SHARED_TYPES)}) OR type = ANY(${bind(OWN_TYPES)}) AND ${isOwn})
    AND NOT outside`;
}

/** An entity's event may hold a megabyte, of which the words need a few short fields. */
const BRIEF_DATA = `(SELECT json_object_agg(key, value) FROM json_each(data) WHERE key IN (
  'profileSlug', 'title', 'changedKeys', 'relationType', 'sourceEntityId', 'targetEntityId',
  'entityId', 'name', 'status', 'error', 'verb'
))`;

/** The feed is read from the log when it is asked for, so writing costs nothing more. */
@Controller()
export class ActivityController {
  constructor(
    private readonly database: DataSource,
    private readonly bus: Bus,
  ) {}

  @Answers(listActivity)
  async list({ userId, ...request }: ActivityQuery): Promise<Page<Activity> | Refusal> {
    const page = await findEvents(this.database, {
      ...request,
      visibleTo: userId,
      where: (bind) => inFeed(bind, userId),
    });
    if (page instanceof Refusal) return page;
    // Retention may have emptied one since it was found.
    const rows = await this.database.query<Row[]>(
      `SELECT position, time, stream, version, type, actor, subject_id AS "subjectId",
         cause->>'runId' AS "runId", coalesce(${BRIEF_DATA}, '{}') AS data
       FROM log.events WHERE position = ANY($1) AND data IS NOT NULL
       ORDER BY time DESC, position DESC`,
      [page.items.map(({ id }) => id)],
    );
    const handles = await this.handlesIn(request.workspaceId, rows);
    const items = rows.map((row) => ({
      id: eventId(row),
      type: row.type,
      text: describeEvent(row, handles.get(row.actor.userId)),
      subjectId: row.subjectId,
      userId: row.actor.userId ?? null,
      runId: row.runId,
      timestamp: row.time.toISOString(),
    }));
    return { ...page, items };
  }

  private async handlesIn(
    workspaceId: string,
    rows: Row[],
  ): Promise<Map<string | undefined, string>> {
    const ids = new Set(rows.flatMap(({ actor }) => actor.userId ?? []));
    const users = await Promise.all(
      [...ids].map((user) => this.bus.ask(findUser, { workspaceId, user })),
    );
    return new Map(
      users.flatMap((user) => (user instanceof Refusal ? [] : [[user.id, user.handle]])),
    );
  }
}
