import {
  type Consumer,
  stringifyJson,
  TRIGGER_SET_STREAM,
  WEBHOOK_SET_STREAM,
} from '@playbus/contracts';
import type { KeyedConnection } from '../database/keyed-connection';
import { derivedId } from '../ids';
import { OUTBOX_GRACE } from '../outbox/outbox';
import type { RowWrite } from '../projections/row-writes';
import type { EncodedEvent } from './commit';

/** Stored with each event, so that a later release can tell which shape it is reading. */
const SCHEMA_VERSION = 1;

export interface Placement {
  /** Of the events, in their order. */
  positions: number[];
  /** By workspace. */
  triggerSets: Record<string, number>;
  /** Set if a workspace has had a webhook subscription: it replaces the route to notifications. */
  widened: number[] | null;
}

export interface Batch {
  /** Also the id of its outbox entries. */
  id: string;
  events: EncodedEvent[];
  /** For each consumer, the indexes of the events that it is to get. */
  routes: Map<Consumer, number[]>;
  writes: RowWrite[];
}

/**
 * `data` and `detail` come as lines of text, since JSON has no raw line break. Inside the envelopes'
 * JSON, PostgreSQL would read each of them three times.
 */
function lines(parameter: string): string {
  return `string_to_table(${parameter}, E'\\n', '')`;
}

function statement(writes: RowWrite[]): string {
  return `
    WITH placed AS MATERIALIZED (
      SELECT array_agg(nextval('log.positions')) AS positions FROM generate_series(1, $2)
    ), stamps AS MATERIALIZED (
      SELECT workspace, coalesce((
        SELECT max(version) FROM log.events
        WHERE stream = '${TRIGGER_SET_STREAM}' AND workspace_id = workspace
      ), 0) AS trigger_set, EXISTS (
        SELECT FROM log.events
        WHERE stream = '${WEBHOOK_SET_STREAM}' AND workspace_id = workspace AND version = 1 OFFSET 0
      ) AS subscribed
      FROM unnest($3::uuid[]) AS workspace
    ), routes AS (
      SELECT * FROM json_to_recordset($5) AS (consumer text, indexes integer[], workspaces jsonb)
    ), widened AS MATERIALIZED (
      SELECT ARRAY(
        SELECT ordinality::integer - 1
        FROM ROWS FROM (json_to_recordset($1) AS ("workspaceId" uuid, actor json), ${lines('$6')})
          WITH ORDINALITY AS given("workspaceId", actor, data)
        WHERE data IS NOT NULL AND actor->>'imported' IS NULL
          AND "workspaceId" IN (SELECT workspace FROM stamps WHERE subscribed)
        UNION SELECT unnest(indexes) FROM routes WHERE consumer = 'notifications' ORDER BY 1
      ) AS indexes
      WHERE EXISTS (SELECT FROM stamps WHERE subscribed)
    ), logged AS (
      INSERT INTO log.events (position, time, workspace_id, version, trigger_set, schema_version,
        stream, type, subject_id, action_key, actor, cause, data, detail)
      SELECT (SELECT positions FROM placed)[ordinality], time, "workspaceId", version,
        (SELECT trigger_set FROM stamps WHERE workspace = "workspaceId"), ${SCHEMA_VERSION},
        stream, type, "subjectId", "actionKey", actor, cause, data::json, detail::json
      FROM ROWS FROM (json_to_recordset($1) AS (
        time timestamptz, "workspaceId" uuid, version integer, stream text, type text,
        "subjectId" text, "actionKey" uuid, actor json, cause json
      ), ${lines('$6')}, ${lines('$7')}) WITH ORDINALITY AS given(time, "workspaceId", version,
        stream, type, "subjectId", "actionKey", actor, cause, data, detail)
    ), owed AS (
      INSERT INTO log.outbox (id, consumer, positions, due_at, workspaces)
      SELECT $4, consumer, ARRAY(SELECT positions[index + 1] FROM unnest(indexes) AS index),
        now() + ${OUTBOX_GRACE}, workspaces
      FROM placed, (
        SELECT * FROM routes WHERE consumer <> 'notifications' OR NOT EXISTS (SELECT FROM widened)
        UNION ALL SELECT 'notifications', indexes, NULL FROM widened WHERE indexes <> '{}'
      ) AS route
    )${writes.map((write, index) => `, projected_${index} AS (${write.sql(`$${index + 8}`)})`).join('')}
    SELECT to_json(positions) AS positions,
      (SELECT json_object_agg(workspace, trigger_set) FROM stamps) AS "triggerSets",
      (SELECT indexes FROM widened) AS widened
    FROM placed`;
}

function countByWorkspace(events: EncodedEvent[], indexes: number[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const index of indexes) {
    const { workspaceId } = events[index] as EncodedEvent;
    counts[workspaceId] = (counts[workspaceId] ?? 0) + 1;
  }
  return counts;
}

/** Events, projection rows and outbox entries in one statement: one round trip and one sync. */
export class AppendBatch {
  private readonly prepared = new Map<string, { name: string; text: string }>();

  constructor(private readonly connection: KeyedConnection) {}

  async run({ id, events, routes, writes }: Batch): Promise<Placement> {
    const { name, text } = this.prepare(writes);
    const [placement] = await this.connection.query<Placement>(name, text, [
      `[${events.map(({ envelope }) => envelope).join()}]`,
      events.length,
      [...new Set(events.map(({ workspaceId }) => workspaceId))],
      id,
      JSON.stringify(
        [...routes].map(([consumer, indexes]) => ({
          consumer,
          indexes,
          workspaces: countByWorkspace(events, indexes),
        })),
      ),
      events.map(({ data }) => data).join('\n'),
      events.map(({ detail }) => detail).join('\n'),
      ...writes.map((write) => stringifyJson(write.rows)),
    ]);
    return placement as Placement;
  }

  private prepare(writes: RowWrite[]): { name: string; text: string } {
    const shapes = writes.map(({ shape }) => shape).join(';');
    let query = this.prepared.get(shapes);
    if (!query) {
      query = { name: derivedId('append', shapes), text: statement(writes) };
      this.prepared.set(shapes, query);
    }
    return query;
  }
}
