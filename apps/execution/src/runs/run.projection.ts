import { isFinished, RETRY_QUEUED, RUN_FINISHED } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import {
  privateTo,
  RUN_ADVANCED,
  RUN_RETRIED,
  RUN_STARTED,
  type RunDetail,
  runIdOf,
} from './run-record';
import { RunRow } from './run.table';

export const LEASE_MS = 10_000;

export const RUN_EVENTS = new Set([
  RUN_STARTED,
  RUN_ADVANCED,
  RETRY_QUEUED,
  RUN_RETRIED,
  RUN_FINISHED,
]);

export function projectRun(event: ProjectedEvent): Change[] {
  if (!RUN_EVENTS.has(event.type)) return [];
  const { header, progress } = event.detail as RunDetail;
  const { status, inFlight, wakeAt } = progress;
  const finished = isFinished(status);
  const standing = {
    id: runIdOf(event),
    status,
    stepsCompleted: progress.stepsCompleted,
    stepsFailed: progress.stepsFailed,
    message: progress.message ?? null,
    error: progress.error ?? null,
    completedAt: finished ? event.time : null,
    leaseUntil: !finished && inFlight > 0 ? new Date(Date.parse(event.time) + LEASE_MS) : null,
    wakeAt: !finished && wakeAt !== undefined ? new Date(wakeAt) : null,
  };
  if (!header) return [updateRow(RunRow, standing)];
  const { kind, id: definitionId, name, version } = header.target;
  if (header.retries) return [updateRow(RunRow, { ...standing, name, version })];
  const start = {
    ...standing,
    sessionId: header.session?.id ?? null,
    privateTo: privateTo(header) ?? null,
    createdAt: event.time,
  };
  // A run that was deferred has its row already.
  if (event.version > 1) return [updateRow(RunRow, start)];
  return [
    insertRow(RunRow, {
      workspaceId: event.workspaceId,
      kind: header.errand ? 'errand' : kind,
      definitionId,
      name,
      version,
      eventId: header.eventId ?? null,
      subjectId: header.subjectId ?? null,
      parentId: header.parent?.runId ?? null,
      test: header.test ?? false,
      ...start,
    }),
  ];
}
