import { Injectable } from '@nestjs/common';
import {
  dropWhere,
  type PruningRule,
  Retention,
  hasStream,
  type Pruning,
  type StreamRef,
} from '@playbus/service';
import { ACTION_STREAM } from '../actions/action';

/** An action that no run made is the only record of what someone did, and stays. */
async function pruneActions(pruning: Pruning, streams: StreamRef[]): Promise<void> {
  const actions = await pruning.select<{ time: Date }>(streams, {
    where: `cause ->> 'runId' IS NOT NULL AND NOT ${hasStream("'run:' || (given.cause ->> 'runId')")}`,
    more: 'time',
  });
  await pruning.drop(actions);
  await pruning.manager.query(
    `WITH given AS (SELECT * FROM unnest($1::uuid[], $2::timestamptz[], $3::uuid[]) AS given(workspace, time, id)),
       proposals AS (DELETE FROM governance.proposals AS stored USING given
         WHERE (stored.workspace_id, stored.id) = (workspace, given.id))
     DELETE FROM governance.actions AS stored USING given
     WHERE (stored.workspace_id, stored.created_at, stored.id) = (workspace, time, given.id)`,
    [
      actions.map(({ workspaceId }) => workspaceId),
      actions.map(({ time }) => time),
      actions.map(({ id }) => id),
    ],
  );
}

const withItsAction = dropWhere(`NOT ${hasStream(`'${ACTION_STREAM}' || id`)}`);

/** Prunes the actions and proposals of runs that have been pruned. Rate limits count elsewhere. */
@Injectable()
export class ActionRetention extends Retention {
  protected readonly service = 'governance';
  protected readonly rules: Record<string, PruningRule> = {
    [ACTION_STREAM]: pruneActions,
    'gate:': withItsAction,
    'gate-calls:': withItsAction,
    'validated:': withItsAction,
  };
}
