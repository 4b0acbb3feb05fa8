// A session is its run seen as work, so its opening and its end are on the run's stream.
import type { NewEvent, RunStatus, SessionStatus } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import type { RunProgress } from '@playbus/flow';
import type { LoadedRun } from '../driver/run-loader';
import { privateTo, type SessionHeader } from '../runs/run-record';
import { SessionRow } from './session.table';
import { STAGE_CHANGED } from './work-events';

const OPENED = 'focus_session.create.completed';
const REOPENED = 'focus_session.reopen.completed';
export const SESSION_CLOSED = 'focus_session.close.completed';

type SessionEvent = Omit<NewEvent, 'stream' | 'version'>;
type Opened = Pick<
  SessionRow,
  | 'playbookId'
  | 'runId'
  | 'userId'
  | 'title'
  | 'goal'
  | 'subjectEntityId'
  | 'currentStage'
  | 'shared'
  | 'personal'
>;
type Closed = Pick<SessionRow, 'status' | 'summary'>;

const ENDINGS: Partial<Record<RunStatus, SessionStatus>> = {
  completed: 'closed',
  skipped: 'closed',
  cancelled: 'cancelled',
};

function about({
  id,
  header,
}: LoadedRun): Pick<SessionRow, 'playbookId' | 'runId' | 'subjectEntityId'> {
  return { playbookId: header.target.id, runId: id, subjectEntityId: header.subjectId ?? null };
}

export function sessionOpened(
  run: LoadedRun,
  { id, goal, stage, shared }: SessionHeader,
): SessionEvent {
  if (run.header.retries) return { type: REOPENED, subjectId: id, data: about(run) };
  const { target, actor } = run.header;
  const detail = {
    ...about(run),
    userId: privateTo(run.header) ?? actor.startedBy ?? target.ownerId,
    title: target.name,
    goal: goal ?? null,
    currentStage: stage ?? null,
    shared: shared ?? false,
    personal: Boolean(privateTo(run.header)),
  } satisfies Opened;
  return { type: OPENED, subjectId: id, data: about(run), detail };
}

export function sessionClosed(
  run: LoadedRun,
  { id, gated }: SessionHeader,
  { status, message, error }: RunProgress,
): SessionEvent {
  const closed = {
    status: ENDINGS[status] ?? 'failed',
    summary: error ?? message ?? null,
  } satisfies Closed;
  return {
    type: SESSION_CLOSED,
    subjectId: id,
    data: { ...about(run), status: closed.status },
    detail: closed,
    // So that a gate which still waits is withdrawn.
    deliverTo: gated ? ['execution'] : undefined,
  };
}

export function projectSession({
  type,
  workspaceId,
  subjectId: id = '',
  data,
  detail,
  time,
}: ProjectedEvent): Change[] {
  const open = { status: 'active', summary: null, closedAt: null } as const;
  switch (type) {
    case OPENED:
      return [
        insertRow(SessionRow, { ...(detail as Opened), ...open, id, workspaceId, createdAt: time }),
      ];
    case REOPENED:
      return [updateRow(SessionRow, { id, ...open })];
    case STAGE_CHANGED:
      return [updateRow(SessionRow, { id, currentStage: data?.toStage as string })];
    case SESSION_CLOSED: {
      const { status, summary } = detail as Closed;
      return [updateRow(SessionRow, { id, status, summary, closedAt: time })];
    }
    default:
      return [];
  }
}
