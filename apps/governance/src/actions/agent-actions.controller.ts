import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type ActionQuery,
  type JsonObject,
  queryActions,
  Refusal,
} from '@playbus/contracts';
import { type ClosedFilter, filterSql, orderSql, type SqlTarget } from '@playbus/expressions';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { ACTION_STREAM, CHANGED } from './action';
import { Sights } from './sight';

const iso = (time: string): string =>
  `to_char(${time} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
const ofStream = (alias: string): string =>
  `${alias}.stream = '${ACTION_STREAM}' || entry.id AND ${alias}.workspace_id = entry.workspace_id`;
/** As subqueries, so that a filter pays only for the fields that it reads. */
const judged = (value: string): string =>
  `(SELECT ${value} FROM log.events AS first WHERE ${ofStream('first')} AND first.version = 1)`;
const progress = (path: string): string =>
  `(SELECT last.detail #> '{progress,${path}}' FROM log.events AS last
    WHERE ${ofStream('last')} AND last.type = '${CHANGED}' ORDER BY last.version DESC LIMIT 1)`;
const reasoning = (path: string): string => judged(`detail #> '{reasoning,${path}}'`);

const ARGS = `COALESCE(${progress('decision,args')}, ${judged("detail -> 'args'")})`;
const ERROR = `COALESCE(${progress('error,message')}, ${judged("detail #> '{verdict,reason}'")})`;
const RESOLVED = `CASE WHEN entry.outcome <> 'pending'
  THEN COALESCE(${progress('decision,at')} #>> '{}', ${iso('entry.created_at')}) END`;

/** The fields of an `AgentAction`, for the filter and the answer alike. */
const FIELDS: Record<string, string> = {
  agent_id: judged("actor ->> 'agentId'"),
  playbook_id: 'entry.definition_id',
  playbook_name: judged("detail #>> '{step,definitionName}'"),
  // A playbook has one objective, which has no id of its own.
  objective_id: 'entry.definition_id',
  run_id: 'entry.run_id',
  scope: "CASE WHEN entry.personal THEN 'personal' ELSE 'app_wide' END",
  trigger_type: reasoning('trigger,eventType'),
  trigger_payload: reasoning('trigger'),
  observation: reasoning('records'),
  record_id: reasoning('records,0,id'),
  reasoning: reasoning('summary'),
  verb: 'entry.verb',
  recipient: 'entry.recipient',
  tool_calls: `json_build_array(json_build_object(
    'tool', entry.verb, 'inputs', ${ARGS}, 'outputs', ${progress('result')}, 'error', ${ERROR}))`,
  outcome: 'entry.outcome',
  owner_user_id: 'COALESCE(entry.owner_id, entry.user_id)',
  created_at: iso('entry.created_at'),
  resolved_at: RESOLVED,
  parent_action_id: judged("detail #>> '{gate,id}'"),
};

const COLUMNS: SqlTarget['columns'] = {
  id: 'entry.id::text',
  title: 'entry.verb',
  profileSlug: "'AgentAction'::text",
  createdAt: 'entry.created_at',
  updatedAt: 'entry.created_at',
  properties: "'{}'::jsonb",
  changedAt: "'{}'::jsonb",
  others: FIELDS,
};

@Controller()
export class AgentActionsController {
  constructor(
    private readonly database: DataSource,
    private readonly settings: Settings,
    private readonly sights: Sights,
  ) {}

  @Answers(queryActions)
  async query(action: Action<ActionQuery>): Promise<{ actions: JsonObject[] } | Refusal> {
    const { orderBy, limit } = action.args;
    const filter = action.args.filter as unknown as ClosedFilter | undefined;
    const { items } = this.settings.limits;
    const sight = await this.sights.of(action);
    const values: unknown[] = [action.workspaceId, action.key, sight.userId];
    const target: SqlTarget = { columns: COLUMNS, bind: (value) => `$${values.push(value)}` };
    const direction = orderBy?.descending ? 'desc' : 'asc';
    const order = orderBy ? orderSql(orderBy.field, direction, Date.now(), target) : [];
    const selected = Object.entries(FIELDS).map(([name, sql]) => `${sql} AS ${name}`);
    const actions = await this.database.query<JsonObject[]>(
      `SELECT entry.id, ${selected.join(', ')} FROM governance.actions AS entry
      WHERE entry.workspace_id = $1 AND entry.id <> $2
        AND ${sight.where('entry', '$3::uuid IN (entry.user_id, entry.owner_id)')}
        AND (${filter ? filterSql(filter, target) : 'TRUE'})
      ORDER BY ${[...order, 'entry.created_at', 'entry.id'].join(', ')}
      LIMIT ${target.bind(String(Math.min(limit ?? Infinity, items + 1)))}`,
      values,
    );
    if (actions.length <= items) return { actions };
    const message = `The query finds more than ${items} actions (PLAYBUS_MAX_ITEMS). Narrow its filter, or set a limit.`;
    return new Refusal('too_large', 'too_many_items', message);
  }
}
