import pg from 'pg';
import { eventually } from './eventually';

// A claimed row is due again within seconds, so it counts as work too.
const WORK = `SELECT FROM log.outbox
  UNION ALL SELECT FROM execution.runs WHERE status = 'running'
  UNION ALL SELECT FROM triggering.lane_checks WHERE due_at < now() + interval '11 seconds'
  UNION ALL SELECT FROM triggering.schedules WHERE due_at < now() + interval '11 seconds'`;

/** Resolves once no event, run, lane or tick is under way. Not for a Playbus with a TestClock. */
export async function atRest(databaseUrl: string): Promise<void> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await eventually(async () => (await client.query(WORK)).rowCount === 0).finally(() =>
    client.end(),
  );
}
