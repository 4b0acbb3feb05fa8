// Agent work that waits for someone outside the run.
import type { WorkOrder } from '@playbus/contracts';
import type { RunEvent } from './events';
import type { StepKey } from './protocol';
import { frameOf, type RunState } from './state';

export interface WorkChanges {
  opened: { step: StepKey; order: WorkOrder }[];
  closed: StepKey[];
}

/** Whatever next happens to a step that waits, or the run's end, takes its work off offer. */
export function noteEndedWork(state: RunState, event: RunEvent): void {
  if (event.type === 'ended') event.workEnded = [...(state.work?.keys() ?? [])];
  if (event.type !== 'noted' && event.type !== 'completed') return;
  const key = frameOf(state, event.in).steps.get(event.node)?.key;
  if (key !== undefined && state.work?.has(key)) event.workEnded = [key];
}

export function workChanges(events: readonly RunEvent[]): WorkChanges {
  return {
    opened: events.flatMap((event) => (event.type === 'waiting' && event.work) || []),
    closed: events.flatMap((event) => ('workEnded' in event && event.workEnded) || []),
  };
}

/** What the run, and its session, say meanwhile. */
export function describeWork({ nodeId, reason }: WorkOrder): string {
  const what = nodeId === null ? 'The goal' : `Step "${nodeId}"`;
  return `${what} waits for an outside agent or a person. ${reason}`;
}
