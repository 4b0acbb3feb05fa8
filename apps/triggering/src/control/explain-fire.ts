import type { TriggerDecision } from '@playbus/contracts';
import type { EventLog } from '@playbus/event-store';
import { fireStream, type HeldFire } from '@playbus/firing';
import { leftStream } from './held.table';

type Explanation = Pick<TriggerDecision, 'outcome' | 'reason' | 'runId'>;

/** What a limit has done with a fire, given the last event of its stream. Undefined if nothing. */
export async function explainControl(
  log: EventLog,
  workspaceId: string,
  fire: Partial<HeldFire>,
): Promise<Explanation | undefined> {
  const { runId = '', hold, failure, deferral, stoppedBy } = fire;
  if (failure) return { outcome: 'failed', reason: failure, runId };
  if (stoppedBy) return { outcome: 'limited', reason: stoppedBy, runId };
  if (hold?.joined) {
    const shared = await log.last<HeldFire>(workspaceId, fireStream(hold.joined));
    const reason = 'It matches, and the debounce has joined it with later events in one run.';
    const explained = shared && (await explainControl(log, workspaceId, shared.detail));
    return explained ?? { outcome: 'fired', reason, runId: hold.joined };
  }
  const [gate] = hold?.gates ?? [];
  if (!gate) return undefined;
  if (await log.last(workspaceId, leftStream(runId)))
    return { outcome: 'limited', reason: 'Its run was cancelled before its turn came.', runId };
  if (gate.kind !== 'debounce' && gate.excess === 'skip')
    return { outcome: 'pending', reason: 'It matches, and is about to fire or be skipped.' };
  return { outcome: 'deferred', reason: gate.reason, runId: deferral && runId };
}
