import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { type Beginning, type LoggedEvent, readBeginnings } from '@playbus/contracts';
import { derivedId, EventLog, KeyedConnection } from '@playbus/event-store';
import { fireStream, type HeldFire } from '@playbus/firing';

/** The detail of a fire. One that a replay made says which. */
type Fire = Partial<HeldFire> & { replayId?: string };

/** What has come of one event, or tick, and one trigger. */
export interface Attempts {
  /** The id for the next run, unless the asker has made its own or is dry. */
  freeId: string;
  /** A run has begun, or is on its way. */
  happened: boolean;
  /** None had, before the asking replay made its own. */
  missed: boolean;
  /** A fire that execution has given up on. Delivering that again is what starts its run. */
  deadLetterId?: string;
  /** What came of the fire that the asking replay has made already. */
  own?: 'started' | 'stopped';
}

interface Question {
  workspaceId: string;
  /** Left out by a dry replay, which need not read the fires whose runs began. */
  replayId?: string;
  /** Most are expected to have had their run. It changes only the order of looking. */
  mostlyRan: boolean;
}

const PRUNED = { position: 0, detail: {} } as LoggedEvent<Fire>;

const FIRED = `SELECT string_agg(CASE WHEN EXISTS (
    SELECT FROM log.events
    WHERE stream = '${fireStream('')}' || id AND workspace_id = $1 AND version = 1 OFFSET 0
  ) THEN 'y' ELSE 'n' END, '' ORDER BY place) AS letters
  FROM unnest($2::text[]) WITH ORDINALITY AS wanted(id, place)`;

/**
 * The first run of an event and a trigger has the id that a live fire gives it, and each further one
 * an id derived from the one before. So a replay, a late delivery and another replay all conflict on
 * the same fire, and a run by any of them is found by the next.
 */
@Injectable()
export class PastAttempts {
  constructor(
    private readonly connection: KeyedConnection,
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  async of(question: Question, firstIds: string[]): Promise<Attempts[]> {
    const all = firstIds.map((freeId): Attempts => ({ freeId, happened: false, missed: true }));
    const canSkip = question.mostlyRan && !question.replayId;
    let open = await this.taken(question, canSkip ? await this.notBegun(question, all) : all);
    while (open.length > 0) {
      await this.weigh(question, open);
      for (const attempts of open) if (!attempts.own) attempts.missed = !attempts.happened;
      open = open.filter(({ happened, own }) => (question.replayId ? !own : !happened));
      for (const attempts of open) attempts.freeId = derivedId('again', attempts.freeId);
      open = await this.taken(question, open);
    }
    return all;
  }

  /** Settles those whose first run began, which saves a look at their fires. */
  private async notBegun({ workspaceId }: Question, all: Attempts[]): Promise<Attempts[]> {
    const runIds = all.map(({ freeId }) => freeId);
    const beginnings = await this.bus.expect(readBeginnings, { workspaceId, runIds });
    return all.filter((attempts, index) => {
      attempts.happened = beginnings[index] === 'began';
      return (attempts.missed = !attempts.happened);
    });
  }

  private async taken({ workspaceId }: Question, all: Attempts[]): Promise<Attempts[]> {
    if (all.length === 0) return [];
    const [row] = await this.connection.query<{ letters: string }>('fired', FIRED, [
      workspaceId,
      `{${all.map(({ freeId }) => freeId).join()}}`,
    ]);
    return all.filter((_, index) => row?.letters[index] === 'y');
  }

  /** Adds what came of the fire at each `freeId`. */
  private async weigh({ workspaceId, replayId }: Question, open: Attempts[]): Promise<void> {
    const runIds = open.map(({ freeId }) => freeId);
    const beginnings = await this.bus.expect(readBeginnings, { workspaceId, runIds });
    const unsure = open.filter((attempts, index) => {
      attempts.happened ||= beginnings[index] === 'began';
      return replayId !== undefined || !attempts.happened;
    });
    const fires = await this.lastFires(workspaceId, unsure, ({ freeId }) => freeId);
    for (const [attempts, { detail }] of fires) {
      if (replayId && detail.replayId === replayId)
        attempts.own = detail.stoppedBy || detail.failure ? 'stopped' : 'started';
    }
    const undecided = [...fires].filter(([{ happened }]) => !happened);
    const byId = new Map(runIds.map((id, index) => [id, beginnings[index]]));
    await this.follow(workspaceId, undecided, byId);
  }

  private async follow(
    workspaceId: string,
    fires: [Attempts, LoggedEvent<Fire>][],
    beginnings: Map<string, Beginning | undefined>,
  ): Promise<void> {
    if (fires.length === 0) return;
    const letters = await this.deadLetters(fires.map(([, { position }]) => position));
    const joined = new Map<Attempts, string>();
    for (const [attempts, { detail, position }] of fires) {
      const { runId = '', stoppedBy, failure, hold } = detail;
      if (hold?.joined) joined.set(attempts, hold.joined);
      else if (stoppedBy || failure || beginnings.get(runId) === 'refused') continue;
      else if (letters.has(position)) attempts.deadLetterId = letters.get(position);
      else attempts.happened = true;
    }
    if (joined.size === 0) return;
    // A debounce gave these events to another's run, whose fate they share.
    const runIds = [...new Set(joined.values())];
    const [shared, begun] = await Promise.all([
      this.lastFires(workspaceId, [...joined.keys()], (attempts) => joined.get(attempts) ?? ''),
      this.bus.expect(readBeginnings, { workspaceId, runIds }),
    ]);
    const byId = new Map(runIds.map((id, index) => [id, begun[index]]));
    await this.follow(workspaceId, [...shared], byId);
  }

  private async lastFires(
    workspaceId: string,
    all: Attempts[],
    runId: (attempts: Attempts) => string,
  ): Promise<Map<Attempts, LoggedEvent<Fire>>> {
    const fires = await Promise.all(
      all.map((attempts) => this.log.last<Fire>(workspaceId, fireStream(runId(attempts)))),
    );
    // One that has been pruned meanwhile had its run.
    return new Map(all.map((attempts, index) => [attempts, fires[index] ?? PRUNED]));
  }

  private async deadLetters(positions: number[]): Promise<Map<number, string>> {
    const rows = await this.connection.query<{ position: number; id: string }>(
      'dead-fires',
      `SELECT position, id FROM log.dead_letters WHERE position = ANY($1) AND consumer = 'execution'`,
      [positions],
    );
    return new Map(rows.map(({ position, id }) => [position, id]));
  }
}
