import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Activity,
  type ActivityQuery,
  eventId,
  findUser,
  listActivity,
  type LoggedEvent,
  outsideEventKey,
  type Page,
  Refusal,
} from '@playbus/contracts';
import { readCursor, toPage } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { describeEvent, OWN_TYPES, SHARED_TYPES } from './describe';

type Row = Pick<LoggedEvent, 'position' | 'stream' | 'version' | 'type' | 'actor' | 'data'> &
  Pick<Activity, 'subjectId' | 'runId'> & { time: Date };

const VISIBLE = `FROM log.events WHERE workspace_id = $1 AND data IS NOT NULL AND time >= $2
  AND NOT starts_with(stream, '${outsideEventKey('').stream}')
  AND ($5::text IS NULL OR coalesce(actor->>'privateTo', $5) = $5)
  AND (type = ANY($3) OR type = ANY($4) AND (
    $5::text IS NULL OR $5 IN (actor->>'userId', actor->>'startedBy', data->>'ownerId')
  ))`;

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
  async list({
    workspaceId,
    since,
    userId,
    limit,
    cursor,
    countUpTo,
  }: ActivityQuery): Promise<Page<Activity> | Refusal> {
    const after = readCursor(cursor, (position) => /^\d{1,15}$/.test(position));
    if (after instanceof Refusal) return after;
    const values = [workspaceId, since, SHARED_TYPES, OWN_TYPES, userId];
    const [rows, [{ total }]] = await Promise.all([
      this.database.query<Row[]>(
        `SELECT position, time, stream, version, type, actor, subject_id AS "subjectId",
           cause->>'runId' AS "runId", coalesce(${BRIEF_DATA}, '{}') AS data
         ${VISIBLE} AND ($6::timestamptz IS NULL OR (time, position) < ($6, $7))
         ORDER BY time DESC, position DESC LIMIT $8`,
        [...values, after?.time, after?.id, limit + 1],
      ),
      this.database.query<[{ total: number }]>(
        `SELECT count(*) AS total FROM (SELECT ${VISIBLE} ORDER BY time DESC LIMIT $6) AS matching`,
        [...values, countUpTo],
      ),
    ]);
    const handles = await this.handlesIn(workspaceId, rows);
    return toPage(
      rows,
      { limit, total },
      ({ time, position }) => [time, position],
      (row) => ({
        id: eventId(row),
        type: row.type,
        text: describeEvent(row, handles.get(row.actor.userId)),
        subjectId: row.subjectId,
        userId: row.actor.userId ?? null,
        runId: row.runId,
        timestamp: row.time.toISOString(),
      }),
    );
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
