import { Injectable } from '@nestjs/common';
import {
  type AsOf,
  type InWorkspace,
  type Page,
  type PageRequest,
  Refusal,
} from '@playbus/contracts';
import { readCursor, toPage } from '@playbus/event-store';
import { type Versioned } from '@playbus/records';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { Parameters, rowsAt, stateColumns, type Stored } from './sql';

/** Which records to read. In its SQL a record is `record`. */
export interface Selection extends InWorkspace, AsOf {
  from: Stored;
  /** Conditions that must all hold. */
  where(parameters: Parameters): string[];
  /** Keys that sort ahead of age. */
  orderBy?(parameters: Parameters): string[];
  oldestFirst?: boolean;
  /** Few records match: find them all and then sort, never walk an index in hope of early ones. */
  sparse?: boolean;
}

interface Slice<State> {
  states: State[];
  /** How many of them are within the bound on bytes. At least one is. */
  fitting: number;
}

type Row = Omit<Versioned, 'createdAt' | 'updatedAt'> & {
  createdAt: Date;
  updatedAt: Date;
  fits: boolean;
};

/** Reads entities, relations and roles, now or as of a moment. No answer is ever cut silently. */
@Injectable()
export class RecordReader {
  constructor(
    private readonly database: DataSource,
    private readonly settings: Settings,
  ) {}

  async first<State extends Versioned>(selection: Selection): Promise<State | undefined> {
    return (await this.slice<State>(selection, 1)).states[0];
  }

  /** The first `limit` matches or, without one, all of them. */
  async all<State extends Versioned>(
    selection: Selection,
    limit = Infinity,
  ): Promise<State[] | Refusal> {
    const { items, outputBytes } = this.settings.limits;
    const { states, fitting } = await this.slice<State>(selection, Math.min(limit, items + 1));
    if (states.length <= Math.min(items, fitting)) return states;
    const exceeded =
      states.length > fitting
        ? `${outputBytes} bytes (PLAYBUS_MAX_OUTPUT_BYTES)`
        : `${items} records (PLAYBUS_MAX_ITEMS)`;
    const message = `The query finds more than ${exceeded}. Narrow it, or give it a lower limit.`;
    return new Refusal('too_large', 'query_too_large', message);
  }

  /** Newest first. A page of large records ends early, and its cursor leads to the rest. */
  async page<State extends Versioned>(
    selection: Selection,
    { limit, cursor, countUpTo }: Omit<PageRequest, 'workspaceId'>,
  ): Promise<Page<State> | Refusal> {
    const after = readCursor(cursor, () => true);
    if (after instanceof Refusal) return after;
    const where = (parameters: Parameters): string[] => {
      const { bind } = parameters;
      const rest = after
        ? [`(record.created_at, record.id) < (${bind(after.time)}, ${bind(after.id)})`]
        : [];
      return [...selection.where(parameters), ...rest];
    };
    const { states, fitting } = await this.slice<State>({ ...selection, where }, limit + 1);
    // A search that has found all of its matches need not read every record again.
    const isAll = !after && states.length <= Math.min(limit, fitting);
    const total = isAll
      ? Math.min(states.length, countUpTo || Infinity)
      : await this.count(selection, countUpTo);
    return toPage(
      states,
      { limit: Math.min(limit, fitting), total },
      ({ createdAt, id }) => [createdAt, id],
      (state) => state,
    );
  }

  async count(selection: Selection, upTo?: number): Promise<number> {
    const parameters = new Parameters();
    const [{ total }] = await this.database.query<[{ total: number }]>(
      `SELECT count(*) AS total FROM (
         SELECT ${matching(selection, parameters)} LIMIT ${upTo ? parameters.bind(upTo) : 'ALL'}
       ) AS matching`,
      parameters.values,
    );
    return total;
  }

  /** Up to `limit` records, but only one beyond those that fit. The first always does. */
  private async slice<State>(selection: Selection, limit: number): Promise<Slice<State>> {
    const parameters = new Parameters();
    const sense = selection.oldestFirst ? 'ASC' : 'DESC';
    const order = [
      ...(selection.orderBy?.(parameters) ?? []),
      `record.created_at ${sense}`,
      `record.id ${sense}`,
    ].join(', ');
    const fence = selection.sparse ? 'OFFSET 0' : '';
    const bound = parameters.bind(this.settings.limits.outputBytes);
    const rows = await this.database.query<Row[]>(
      `SELECT ${stateColumns(selection.from, 'record')}, running <= ${bound} AS fits FROM (
         SELECT record.*, sum(record.bytes) OVER ranked AS running, row_number() OVER ranked AS place
         FROM (
           SELECT * FROM (SELECT record.* ${matching(selection, parameters)} ${fence}) AS record
           ORDER BY ${order} LIMIT ${parameters.bind(limit)}
         ) AS record
         WINDOW ranked AS (ORDER BY ${order})
       ) AS record
       WHERE running - bytes <= ${bound} OR place = 2 ORDER BY place`,
      parameters.values,
    );
    let fitting = 0;
    const states = rows.map(({ fits, ...row }) => {
      if (fits) fitting++;
      return {
        ...row,
        createdAt: row.createdAt.toISOString(),
        updatedAt: row.updatedAt.toISOString(),
      } as State;
    });
    return { states, fitting: Math.max(fitting, 1) };
  }
}

export function matching(
  { from, workspaceId, asOf, where }: Selection,
  parameters: Parameters,
): string {
  const conditions = [
    `record.workspace_id = ${parameters.bind(workspaceId)}`,
    ...where(parameters),
  ];
  return `FROM ${rowsAt(from, asOf, parameters)} AS record WHERE (${conditions.join(') AND (')})`;
}
