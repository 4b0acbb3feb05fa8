// What the checker judges by: the senders' and the mocks' records, and the log.
import { parseJson, type Rebuild, type RunStatus } from '@playbus/contracts';
import type { Installation } from './installation';
import type { Sent } from './load';
import type { Plan } from './plan';
import type { Struck } from './strike';

/** As the mock endpoint saw it. */
export interface Call {
  id: string;
  step: string;
  key: string;
  body: string;
  at: number;
}

export interface LoggedRun {
  /** The piece of work that it is for. */
  id: string;
  status: RunStatus;
  error?: string;
  /** The interpreter's events, in order. */
  steps: { type: string; node?: string }[];
}

export interface Stored {
  runs: LoggedRun[];
  /** The titles of the entities and notifications that were made, each as `<what> <id>`. */
  writes: string[];
  /** Outbox entries and dead letters. */
  undelivered: string[];
  /** The tables that differ from the log, or the reason why they could not be compared. */
  differences: string[];
}

export interface Evidence extends Stored {
  plan: Plan;
  sent: Sent[];
  badAnswers: string[];
  calls: Call[];
  /** The piece of work behind each request to the model. */
  turns: string[];
  struck: Struck[];
  /** The processes that ended by themselves. */
  crashed: string[];
}

async function readRuns(installation: Installation): Promise<LoggedRun[]> {
  const rows = await installation.sql<Partial<LoggedRun> & { stream: string }>(
    `SELECT stream, detail->'header'->>'subjectId' AS id, detail->'progress'->>'status' AS status,
       detail->'progress'->>'error' AS error, detail->'events' AS steps
     FROM log.events WHERE stream LIKE 'run:%' AND detail->'progress' IS NOT NULL
     ORDER BY stream, version`,
  );
  const runs = new Map<string, LoggedRun>();
  for (const { stream, id, status = 'running', error, steps } of rows) {
    const before = runs.get(stream);
    const added = steps?.map(({ type, node }) => ({ type, node })) ?? [];
    const all = [...(before?.steps ?? []), ...added];
    runs.set(stream, { id: id ?? before?.id ?? stream, status, error, steps: all });
  }
  return [...runs.values()];
}

async function compareProjections(installation: Installation): Promise<string[]> {
  const { stdout, stderr } = await installation.cli('rebuild', '--dry-run', '--json');
  const { rebuilds } = (stdout ? parseJson(stdout) : {}) as { rebuilds?: Rebuild[] };
  if (!rebuilds) return [`"playbus rebuild --dry-run" failed: ${stdout}${stderr}`];
  return rebuilds.flatMap(({ service, tables }) =>
    tables
      .filter(({ missing, different, extra }) => missing + different + extra > 0)
      .map(
        ({ table, missing, different, extra }) =>
          `${service}.${table}: ${missing} missing, ${different} different, ${extra} extra`,
      ),
  );
}

export async function readStored(installation: Installation): Promise<Stored> {
  const lines = async (query: string): Promise<string[]> =>
    (await installation.sql<{ line: string }>(query)).map(({ line }) => line);
  return {
    runs: await readRuns(installation),
    writes: await lines(
      `SELECT 'entity ' || (data->>'title') AS line FROM log.events WHERE type = 'entity.create.completed'
       UNION ALL SELECT 'notification ' || title FROM notifications.notifications`,
    ),
    undelivered: await lines(
      `SELECT 'an outbox entry for ' || consumer AS line FROM log.outbox
       UNION ALL SELECT 'a dead letter of ' || consumer || ': ' || error FROM log.dead_letters`,
    ),
    differences: await compareProjections(installation),
  };
}
