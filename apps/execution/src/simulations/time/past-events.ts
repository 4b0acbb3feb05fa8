import type { LoggedEvent } from '@playbus/contracts';
import { type KeyedConnection, type ScanKey, scanPages } from '@playbus/event-store';
import type { DataSource } from 'typeorm';

export interface PastEvent extends LoggedEvent {
  /** A live run of the simulated definition caused it. The simulation takes that run's place. */
  superseded?: boolean;
}

/** The version of the only trigger set that a simulation has. */
export const TRIGGER_SET = 1;

/** Those of the runs `$1` that a trigger of the definition `$2` led to, from `$3` on. */
const SUPERSEDED = `
  WITH RECURSIVE line AS (
    SELECT id AS run, id, parent_id, definition_id, created_at FROM execution.runs WHERE id = ANY($1)
    UNION ALL
    SELECT run, above.id, above.parent_id, above.definition_id, above.created_at
    FROM line JOIN execution.runs AS above ON above.id = line.parent_id
  )
  SELECT run FROM line JOIN execution.runs AS top USING (id)
  WHERE line.parent_id IS NULL AND line.definition_id = $2 AND line.created_at >= $3 AND EXISTS (
    SELECT FROM log.events WHERE stream = 'fire:' || line.id AND workspace_id = top.workspace_id
  )`;

/** Reads a workspace's public events in the order of their time. */
export class PastEvents {
  private hasRun?: Promise<boolean>;

  constructor(
    private readonly database: DataSource,
    private readonly connection: KeyedConnection,
    private readonly period: { workspaceId: string; since: string; definitionId: string },
  ) {}

  /** Whether the simulated definition has had live runs in the period. */
  hasLiveRuns(): Promise<boolean> {
    const { definitionId, since } = this.period;
    return (this.hasRun ??= this.database
      .query<unknown[]>(
        'SELECT FROM execution.runs WHERE definition_id = $1 AND created_at >= $2 LIMIT 1',
        [definitionId, since],
      )
      .then(({ length }) => length > 0));
  }

  /** Up to and including the instant `last`. A page may be empty. */
  async *pages(typeRegex: string, after: ScanKey, last: number): AsyncGenerator<PastEvent[], void> {
    const { workspaceId } = this.period;
    const until = new Date(last + 1).toISOString();
    const scan = { workspaceId, typeRegex, after, until, withDetail: true };
    for await (const { events } of scanPages(this.connection, scan)) {
      for (const event of events) event.triggerSet = TRIGGER_SET;
      await this.markSuperseded(events);
      yield events;
    }
  }

  private async markSuperseded(events: PastEvent[]): Promise<void> {
    const caused = events.filter(({ cause }) => cause);
    if (caused.length === 0 || !(await this.hasLiveRuns())) return;
    const { definitionId, since } = this.period;
    const ids = [...new Set(caused.map(({ cause }) => cause?.runId))];
    const found = await this.database.query<{ run: string }[]>(SUPERSEDED, [
      ids,
      definitionId,
      since,
    ]);
    const runs = new Set<string | undefined>(found.map(({ run }) => run));
    for (const event of caused) event.superseded = runs.has(event.cause?.runId);
  }
}
