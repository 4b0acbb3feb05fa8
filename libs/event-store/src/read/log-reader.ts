import { type EventKey, type LoggedEvent, stringifyJson } from '@playbus/contracts';
import { Batcher } from '../batcher';
import type { KeyedConnection } from '../database/keyed-connection';
import { EVENT_COLUMNS, type EventRow, toLoggedEvent } from './event-row';

interface Lookup extends Partial<EventKey> {
  workspaceId: string;
  actionKey?: string;
}

type Lookups = Batcher<Lookup, LoggedEvent[]>;

const IN_STREAM = 'stream = wanted.stream AND workspace_id = wanted."workspaceId"';

/** Reads events by key. Reads that are asked for at the same time share a statement. */
export class LogReader {
  private readonly after = this.lookups(
    'after',
    `${IN_STREAM} AND version > wanted.version ORDER BY version`,
  );
  private readonly exact = this.lookups('exact', `${IN_STREAM} AND version = wanted.version`);
  private readonly latest = this.lookups('latest', `${IN_STREAM} ORDER BY version DESC LIMIT 1`);
  private readonly byAction = this.lookups(
    'by-action',
    'action_key = wanted."actionKey" AND workspace_id = wanted."workspaceId"',
  );

  constructor(private readonly connection: KeyedConnection) {}

  /** A stream's events in order, from the one after `afterVersion`. */
  async read<Detail>(
    workspaceId: string,
    stream: string,
    afterVersion = 0,
  ): Promise<LoggedEvent<Detail>[]> {
    return (await this.after.add({
      workspaceId,
      stream,
      version: afterVersion,
    })) as LoggedEvent<Detail>[];
  }

  find<Detail>(
    workspaceId: string,
    { stream, version }: EventKey,
  ): Promise<LoggedEvent<Detail> | undefined> {
    return first(this.exact.add({ workspaceId, stream, version }));
  }

  last<Detail>(workspaceId: string, stream: string): Promise<LoggedEvent<Detail> | undefined> {
    return first(this.latest.add({ workspaceId, stream }));
  }

  /** The first event of the commit that an action made. */
  madeBy<Detail>(workspaceId: string, actionKey: string): Promise<LoggedEvent<Detail> | undefined> {
    return first(this.byAction.add({ workspaceId, actionKey }));
  }

  private lookups(name: string, condition: string): Lookups {
    // OFFSET 0 keeps the subquery a lookup per wanted row, in that row's order.
    const text = `
      SELECT wanted.ordinality AS "lookup", found.* FROM ROWS FROM (
        json_to_recordset($1) AS ("workspaceId" uuid, stream text, version integer, "actionKey" uuid)
      ) WITH ORDINALITY AS wanted,
      LATERAL (SELECT ${EVENT_COLUMNS} FROM log.events WHERE ${condition} OFFSET 0) AS found`;
    return Batcher.mapping(async (wanted) => {
      const rows = await this.connection.query<EventRow & { lookup: number }>(
        `read-${name}`,
        text,
        [stringifyJson(wanted)],
      );
      const found = wanted.map((): LoggedEvent[] => []);
      for (const { lookup, ...row } of rows) found[lookup - 1]?.push(toLoggedEvent(row));
      return found;
    });
  }
}

async function first<Detail>(
  events: Promise<LoggedEvent[]>,
): Promise<LoggedEvent<Detail> | undefined> {
  return (await events)[0] as LoggedEvent<Detail> | undefined;
}
