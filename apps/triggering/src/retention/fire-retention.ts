import { Injectable } from '@nestjs/common';
import { findNeededRuns } from '@playbus/contracts';
import { fireStream } from '@playbus/firing';
import {
  dropWhere,
  type PruningRule,
  Retention,
  hasStream,
  type Pruning,
  type StreamRef,
} from '@playbus/service';
import { leftStream } from '../control/held.table';

/** What is left of a fire whose run is pruned. It tells a replay that the run has happened. */
export const FIRE_PRUNED = 'playbus.fire.pruned';

const last = (path: string, fire = 'given.stream'): string =>
  `(SELECT last.detail #>> '{${path}}' FROM log.events AS last WHERE last.stream = ${fire}
    AND last.workspace_id = given.workspace_id ORDER BY last.version DESC LIMIT 1)`;

/** A retry's fire stands for the run that it retries, and a debounced one for the run that it joined. */
const RUN = `coalesce(given.detail #>> '{retry,runId}', ${last('hold,joined')}, given.id)`;

const EVENT_ID = "(given.detail ->> 'eventId')";

/** Nothing can fire it again: it had no event and no tick, or its event is gone. */
const FORGOTTEN = `type = '${FIRE_PRUNED}' AND detail -> 'payload' IS NULL AND (${EVENT_ID} IS NULL OR NOT (
  ${hasStream(`'event:' || ${EVENT_ID}`)} OR ${hasStream(`regexp_replace(${EVENT_ID}, ':[0-9]+$', '')`)}))`;

/** A tick's payload holds no user's data, and tells the clock how far it has got. */
const REDUCE = `UPDATE log.events AS given SET type = '${FIRE_PRUNED}', detail = json_strip_nulls(json_build_object(
    'runId', detail -> 'runId', 'eventId', detail -> 'eventId',
    'replayId', detail -> 'replayId', 'stoppedBy', ${last('stoppedBy')}, 'failure', ${last('failure')},
    'payload', CASE WHEN ${EVENT_ID} IS NULL AND detail #> '{payload,scheduledAt}' IS NOT NULL
      THEN detail -> 'payload' END))
  FROM unnest($1::uuid[], $2::text[]) AS wanted(workspace_id, stream)
  WHERE (given.stream, given.workspace_id, given.version) = (wanted.stream, wanted.workspace_id, 1)`;

/** Prunes the fires and the ended waits of runs that have been pruned. */
@Injectable()
export class FireRetention extends Retention {
  protected readonly service = 'triggering';
  protected readonly rules: Record<string, PruningRule> = {
    [fireStream('')]: (pruning, streams) => this.pruneFires(pruning, streams),
    'wait:': dropWhere(`NOT ${hasStream("'run:' || (given.detail #>> '{signal,runId}')")}`),
  };

  private async pruneFires(pruning: Pruning, streams: StreamRef[]): Promise<void> {
    const fires = await this.spent(pruning, streams);
    await pruning.manager.query(REDUCE, [
      fires.map(({ workspaceId }) => workspaceId),
      fires.map(({ stream }) => stream),
    ]);
    const ends = fires.map(({ workspaceId, id }) => ({ workspaceId, stream: leftStream(id) }));
    await pruning.drop([...fires, ...ends], FIRE_PRUNED);
    await pruning.drop(await pruning.select(streams, { where: FORGOTTEN }));
  }

  /** Those whose run is gone, and is not yet to come: from a lane, or from a worker's proposal. */
  private async spent(
    pruning: Pruning,
    streams: StreamRef[],
  ): Promise<(StreamRef & { id: string })[]> {
    const fires = await pruning.select<{ runId: string }>(streams, {
      where: `type <> '${FIRE_PRUNED}' AND NOT ${hasStream(`'run:' || ${RUN}`)}
        AND NOT EXISTS (SELECT FROM triggering.held_fires WHERE run_id IN (id::uuid, ${RUN}::uuid))`,
      more: `${RUN} AS "runId"`,
    });
    if (fires.length === 0) return [];
    const runIds = fires.map(({ runId }) => runId);
    const proposed = new Set(await this.bus.expect(findNeededRuns, { runIds }));
    return fires.filter(({ runId }) => !proposed.has(runId));
  }
}
