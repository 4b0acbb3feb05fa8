import { Injectable } from '@nestjs/common';
import { findNeededRuns, findUndeliveredStreams } from '@playbus/contracts';
import {
  dropWhere,
  type PruningRule,
  Retention,
  hasStream,
  isOwed,
  type Pruning,
  type StreamRef,
} from '@playbus/service';
import { RELEASING } from '../runs/run-record';
import { workStream } from '../sessions/work-events';
import { runsWithErrands } from './errands';

const FENCE = 'playbus.run.pruned';
/** Longer than a retry can take between reading a run and writing to it. */
const FENCE_MS = 600_000;

type Finished = StreamRef & { id: string; sessionId: string | null };

/**
 * A request that is delivered again would start the run afresh, and so would a parent's Retry. An
 * errand is requested by the decision on its action.
 */
const FINISHED = `version = 1 AND NOT ${isOwed("'fire:' || id")}
  AND NOT ${isOwed("'action:' || coalesce(detail #>> '{header,errand,key}', '')")}
  AND EXISTS (
    SELECT FROM execution.runs AS run WHERE run.id = given.id::uuid AND completed_at IS NOT NULL
      AND NOT EXISTS (SELECT FROM execution.runs AS parent WHERE parent.id = run.parent_id)
      AND NOT EXISTS (
        SELECT FROM execution.runs AS child WHERE child.parent_id = run.id AND child.completed_at IS NULL)
    OFFSET 0)`;

const OF_RUN = "stream = 'run:' || run.id AND workspace_id = run.workspace_id";

/** A claim counts as held while its holder is unknown, so those of runs that gave theirs up lose it. */
const FREE_CLAIMS = `UPDATE log.events SET cause = NULL WHERE position = ANY(ARRAY(
  SELECT claim.position FROM execution.runs AS run,
    LATERAL (
      SELECT DISTINCT (regexp_matches(detail::text, '"claimId":"([0-9a-f-]{36})"', 'g'))[1] AS id
      FROM log.events WHERE ${OF_RUN}) AS asked,
    LATERAL (
      SELECT position FROM log.events WHERE stream = 'claim:' || asked.id
        AND workspace_id = run.workspace_id AND cause ->> 'runId' = run.id::text OFFSET 0) AS claim
  WHERE run.id = ANY($1) AND run.status = ANY($2)))`;

/** A failed run's first event takes the version that a Retry would write, so only one of them wins. */
const FENCE_OFF = `UPDATE log.events AS first SET type = '${FENCE}', data = NULL, detail = $2,
    action_key = NULL, version = (SELECT max(version) + 1 FROM log.events WHERE ${OF_RUN})
  FROM execution.runs AS run WHERE run.id = ANY($1) AND run.status = 'failed'
    AND first.stream = 'run:' || run.id AND first.workspace_id = run.workspace_id AND first.version = 1`;

/** Prunes finished runs. The other services prune their part of a run once its stream is gone. */
@Injectable()
export class RunRetention extends Retention {
  protected readonly service = 'execution';
  protected readonly rules: Record<string, PruningRule> = {
    'run:': (pruning, streams) => this.pruneRuns(pruning, streams),
    'ticket:': dropWhere(`NOT ${hasStream("'fire:' || id")}`),
    'agent-work:': dropWhere(
      'NOT EXISTS (SELECT FROM execution.agent_work AS work WHERE work.id = given.id::uuid)',
    ),
  };

  private async pruneRuns(pruning: Pruning, streams: StreamRef[]): Promise<void> {
    const { manager } = pruning;
    await pruning.drop(
      await pruning.select(streams, {
        where: `CASE WHEN type = '${FENCE}' THEN detail::text::bigint < $3 END`,
        values: [Date.now() - FENCE_MS],
      }),
    );
    const finished = await pruning.select<Finished>(streams, {
      where: FINISHED,
      more: '(SELECT session_id FROM execution.runs WHERE id = given.id::uuid) AS "sessionId"',
    });
    if (finished.length === 0) return;
    const runs = await this.unneeded(pruning, finished);
    const ids = runs.map(({ id }) => id);
    await manager.query(FREE_CLAIMS, [ids, RELEASING]);
    await manager.query(FENCE_OFF, [ids, String(Date.now())]);
    await pruning.drop([...runs, ...runs.flatMap(sessionOf)], FENCE);
    await manager.query(
      `WITH sessions AS (DELETE FROM execution.sessions WHERE id = ANY($2)),
         questions AS (DELETE FROM execution.questions WHERE run_id = ANY($1)),
         work AS (DELETE FROM execution.agent_work WHERE run_id = ANY($1))
       DELETE FROM execution.runs WHERE id = ANY($1)`,
      [ids, runs.map(({ sessionId }) => sessionId)],
    );
  }

  private async unneeded(pruning: Pruning, runs: Finished[]): Promise<Finished[]> {
    // A session's work has a stream only once there is some, and a person can grade it after its end.
    const worked = await pruning.select(runs.flatMap(sessionOf), { where: 'TRUE' });
    const busy = new Set(worked.map(({ stream }) => stream));
    const streams = [...busy];
    for (const { stream } of await pruning.settled(worked)) busy.delete(stream);
    for (const stream of await this.bus.expect(findUndeliveredStreams, { streams }))
      busy.add(stream);
    const needed = await runsWithErrands(pruning.manager);
    const question = { runIds: runs.map(({ id }) => id), since: pruning.before.toISOString() };
    for (const id of await this.bus.expect(findNeededRuns, question)) needed.add(id);
    return runs.filter(
      (run) => !needed.has(run.id) && !sessionOf(run).some(({ stream }) => busy.has(stream)),
    );
  }
}

function sessionOf({ workspaceId, sessionId }: Finished): StreamRef[] {
  return sessionId ? [{ workspaceId, stream: workStream(sessionId) }] : [];
}
