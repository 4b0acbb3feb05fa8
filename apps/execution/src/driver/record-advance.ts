import {
  type ChildEnd,
  type Consumer,
  isFinished,
  type JsonObject,
  type NewEvent,
  RUN_FINISHED,
  RUN_LEFT,
  type RunLeft,
  type RunSignal,
} from '@playbus/contracts';
import type { RunProgress } from '@playbus/flow';
import { offersChanged } from '../agents/offers';
import { questionsChanged } from '../questions/question-events';
import {
  hasLooseEnds,
  privateTo,
  RUN_ADVANCED,
  RUN_RETRIED,
  RUN_STARTED,
  type RunDetail,
  runStream,
} from '../runs/run-record';
import { sessionClosed, sessionOpened } from '../sessions/session-events';
import type { LoadedRun } from './run-loader';

type Unplaced = Omit<NewEvent, 'stream' | 'version'>;

/**
 * The log's events for what the interpreter has just done. All steps between two effects share one
 * row, and only a run's start and end are published: a row and a message per step halve the rate.
 */
export function recordAdvance(run: LoadedRun, events: unknown[], opens: boolean): NewEvent[] {
  const { id, header } = run;
  const progress = run.machine.progress();
  const recorded: Unplaced[] = [];
  // A run that a limit stopped is not published, or it could set off the same trigger again.
  if (header.errand || header.deferred || header.flowless?.status === 'skipped') {
    recorded.push({
      type: RUN_ADVANCED,
      detail: { header: opens ? header : undefined, events, progress },
    });
  } else if (opens) {
    const type = header.retries ? RUN_RETRIED : RUN_STARTED;
    recorded.push({ type, subjectId: id, data: about(run), detail: { header, events, progress } });
    if (header.session) recorded.push(sessionOpened(run, header.session));
    if (isFinished(progress.status)) recorded.push(...finish(run, [], progress));
  } else if (isFinished(progress.status)) {
    recorded.push(...finish(run, events, progress));
  } else {
    recorded.push({ type: RUN_ADVANCED, detail: { events, progress } });
  }
  if ((header.queue || header.deferred) && isFinished(progress.status)) {
    const detail: RunLeft = { runId: header.ticket ?? id, queue: header.queue };
    recorded.push({ type: RUN_LEFT, detail, deliverTo: ['triggering'] });
  }
  if (run.machine.asks) recorded.push(...questionsChanged(id, header, events));
  if (header.work || run.machine.offersWork)
    recorded.push(...offersChanged(header, events, { opens, ends: isFinished(progress.status) }));
  const stream = runStream(id);
  return recorded.map((event, index) => ({ stream, version: run.version + index + 1, ...event }));
}

function about({ id, header: { target } }: LoadedRun): JsonObject {
  return target.kind === 'automation'
    ? { runId: id, automationId: target.id, name: target.name }
    : { runId: id, playbookId: target.id, name: target.name };
}

function finish(run: LoadedRun, events: unknown[], progress: RunProgress): Unplaced[] {
  const { status, error } = progress;
  const signal = signalToParent(run);
  const data = about(run);
  data.status = status;
  if (error !== undefined && !privateTo(run.header)) data.error = error;
  if (run.header.retries) data.retries = run.header.retries;
  const { id: definitionId, name, version, ownerId } = run.header.target;
  const failure =
    status === 'failed'
      ? {
          runId: run.id,
          definitionId,
          name,
          version,
          ownerId: privateTo(run.header) ?? ownerId,
          error: error ?? '',
        }
      : undefined;
  // The outbox sees to it that a parent hears, that loose ends are tied up, and that an owner is told.
  const deliverTo: Consumer[] = signal || hasLooseEnds(progress) ? ['execution'] : [];
  if (failure) deliverTo.push('notifications');
  const finished: Unplaced = {
    type: RUN_FINISHED,
    subjectId: run.id,
    data,
    detail: { events, progress, signal, failure } satisfies RunDetail,
    deliverTo,
  };
  return run.header.session
    ? [finished, sessionClosed(run, run.header.session, progress)]
    : [finished];
}

/** A shared run shows what its steps get, so of a personal run it learns only how that ended. */
const WITHHELD = {
  lastStepOutput: null,
  variables: {},
  error: 'it is personal, so the reason shows only in that run.',
};

/** What the step that awaits a finished run is to be told. */
export function signalToParent({ id, header, machine }: LoadedRun): RunSignal | undefined {
  if (header.parent?.step === undefined) return undefined;
  const { status, stepsCompleted, message, error } = machine.progress();
  const result =
    header.parent.shared && privateTo(header)
      ? WITHHELD
      : { lastStepOutput: machine.lastOutput(), variables: machine.variables(), message, error };
  const end: ChildEnd = {
    runId: id,
    sessionId: header.session?.id,
    status,
    stepsCompleted,
    ...result,
  };
  return {
    runId: header.parent.runId,
    step: header.parent.step,
    value: end as unknown as JsonObject,
  };
}
