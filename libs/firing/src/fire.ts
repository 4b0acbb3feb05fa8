import {
  eventId,
  eventPayload,
  type LoggedEvent,
  type NewEvent,
  RUN_REQUESTED,
  type RunRequest,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { toMatched, type TriggerSpan } from './trigger-history';

/** The same on every replica and for every delivery, so that a fire is logged only once. */
export function runIdFor(event: LoggedEvent, triggerId: string): string {
  return derivedId('run', event.workspaceId, triggerId, event.stream, event.version);
}

export function fireStream(runId: string): string {
  return `fire:${runId}`;
}

export function requestRun(
  event: LoggedEvent,
  { trigger, target }: TriggerSpan,
  defaultRecursion: number,
): RunRequest {
  const depth = (event.cause?.depth ?? 0) + 1;
  const maxRecursion = trigger.maxRecursion ?? defaultRecursion;
  const change = trigger.on && toMatched(event).change;
  return {
    runId: runIdFor(event, trigger.id),
    target,
    userId: trigger.userId,
    eventId: eventId(event),
    payload: eventPayload(event),
    record: change?.after ?? change?.before,
    params: trigger.params,
    worker: trigger.worker,
    chain: { rootId: event.cause?.rootId ?? eventId(event), depth },
    stoppedBy:
      event.cause && depth > maxRecursion
        ? `It would be run ${depth} in a chain of runs that start each other, and max_recursion is ${maxRecursion}.`
        : undefined,
  };
}

export function toFire(request: RunRequest): NewEvent<RunRequest> {
  return {
    stream: fireStream(request.runId),
    version: 1,
    type: RUN_REQUESTED,
    detail: request,
    deliverTo: ['execution'],
  };
}

export function chainIsFull(cap: number): string {
  return `One event may lead to ${cap} further runs (PLAYBUS_MAX_CHAIN_RUNS), and this one already has.`;
}

/** A `count` worker's run is about all the records, not the one that happened to come last. */
export function aboutAllRecords<Request extends RunRequest>(
  request: Request,
  reached: Pick<RunRequest, 'selectedIds' | 'failure'>,
): Request {
  const payload = { ...request.payload, eventType: 'count', subjectId: null, data: {} };
  return { ...request, ...reached, payload, record: undefined };
}
