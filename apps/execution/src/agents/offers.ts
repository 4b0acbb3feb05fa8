// Work goes on and off offer in its run's stream. Its leases are a stream of their own.
import { type NewEvent, stringifyJson } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  derivedId,
  insertRow,
  type ProjectedEvent,
  updateRow,
} from '@playbus/event-store';
import { type RunEvent, type WorkChanges, workChanges } from '@playbus/flow';
import { type RunHeader, runIdOf } from '../runs/run-record';
import { WorkRow } from './work.table';

const OFFERS_CHANGED = 'playbus.agent_work.changed';
export const WORK_LEASED = 'playbus.agent_work.leased';

type Offers = WorkChanges & Pick<WorkRow, 'name' | 'sessionId'>;

export interface Lease {
  id: string;
  takenBy: string;
  leaseUntil: string;
  /** How far each report of progress renews it. */
  seconds: number;
  progress: string | null;
}

/** The event for what has just happened to a run's work, if anything has. */
export function offersChanged(
  { work, target, session }: RunHeader,
  events: unknown[],
  { opens, ends }: { opens: boolean; ends: boolean },
): Omit<NewEvent, 'stream' | 'version'>[] {
  const changes = work
    ? { opened: opens ? [{ step: '', order: work }] : [], closed: ends ? [''] : [] }
    : workChanges(events as RunEvent[]);
  if (changes.opened.length + changes.closed.length === 0) return [];
  const detail: Offers = { ...changes, name: target.name, sessionId: session?.id ?? null };
  return [{ type: OFFERS_CHANGED, detail }];
}

export function projectWork(event: ProjectedEvent): Change[] {
  if (event.type === WORK_LEASED) {
    const { id, takenBy, leaseUntil, progress } = event.detail as Lease;
    return [updateRow(WorkRow, { id, takenBy, leaseUntil, progress })];
  }
  if (event.type !== OFFERS_CHANGED) return [];
  const { workspaceId, actor, time: createdAt } = event;
  const { opened, closed, name, sessionId } = event.detail as Offers;
  const runId = runIdOf(event);
  const idOf = (step: string): string => derivedId('agent-work', runId, step);
  return [
    ...opened.map(({ step, order }) =>
      insertRow(WorkRow, {
        id: idOf(step),
        workspaceId,
        runId,
        sessionId,
        step,
        kind: order.kind,
        name,
        userId: actor.startedBy ?? actor.userId ?? null,
        privateTo: actor.privateTo ?? null,
        terms: stringifyJson(order),
        takenBy: null,
        leaseUntil: null,
        progress: null,
        createdAt,
      }),
    ),
    ...closed.map((step) => deleteRow(WorkRow, { id: idOf(step) })),
  ];
}
