import { stringifyJson } from '@playbus/contracts';
import type { KeyedConnection } from '../database/keyed-connection';
import type { EncodedCommit } from './commit';

/** The indexes of the commits that want a version which the log already has. */
export async function findTaken(
  connection: KeyedConnection,
  commits: EncodedCommit[],
): Promise<Set<number>> {
  const wanted = commits.flatMap(({ events }, index) =>
    events.map(({ workspaceId, stream, version }) => ({ index, workspaceId, stream, version })),
  );
  const rows = await connection.query<{ index: number }>(
    'find-taken',
    `SELECT index
      FROM json_to_recordset($1) AS wanted(index integer, "workspaceId" uuid, stream text, version integer)
      JOIN log.events AS logged ON (logged.stream, logged.workspace_id, logged.version)
        = (wanted.stream, wanted."workspaceId", wanted.version)`,
    [stringifyJson(wanted)],
  );
  return new Set(rows.map(({ index }) => index));
}
