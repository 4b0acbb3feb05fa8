// How the work in a session is logged, on a stream of its own.
import {
  type Intent,
  type JsonObject,
  type NewEvent,
  type Origin,
  passGate,
  type RunSignal,
  type SessionChange,
  type WorkPlan,
} from '@playbus/contracts';
import type { PendingGate, WorkEvent } from './rules/state';
import type { SessionRow } from './session.table';

export const STAGE_CHANGED = 'focus_session.stage_changed.completed';

/** Stands for a stage's gate where a proposal names its step. No step's key has this form. */
export const GATE_STEP = '#stage';

export interface WorkDetail {
  event: WorkEvent;
  /** On the first event of a command: its answer, for a repeat. */
  change?: SessionChange;
  signal?: RunSignal;
}

export interface Described {
  row: SessionRow;
  plan: WorkPlan;
}

type Unplaced = Omit<NewEvent<Omit<WorkDetail, 'event'>>, 'stream' | 'version'>;

export function workStream(sessionId: string): string {
  return `session:${sessionId}`;
}

export function gateIntent({ row, plan }: Described, gate: PendingGate): Intent {
  const { workspaceId, runId, title, playbookId, userId } = row;
  const stage = plan.stages.find(({ key }) => key === gate.toStage);
  const approvers = stage?.gate?.approvers;
  const cause: Origin['cause'] = { rootId: runId, depth: 1, ...gate.cause, runId };
  return {
    workspaceId,
    actor: gate.actor,
    cause,
    key: gate.proposalId,
    verb: passGate.name,
    owner: passGate.owner,
    risk: passGate.risk,
    args: { message: `May "${title}" move to the stage "${stage?.name}"?` },
    step: { definitionId: playbookId, definitionName: title, nodeId: gate.toStage, key: GATE_STEP },
    guardrails: row.personal ? { scope: 'personal' } : undefined,
    proposal: {
      always: true,
      waits: true,
      owner: approvers?.[0] ?? userId,
      approvers,
      context: { sessionId: row.id, goal: row.goal, subjectEntityId: row.subjectEntityId },
    },
  };
}

/** Every member can read an event's data, so it holds no reasons, notes or summaries. */
function describe(session: Described, event: WorkEvent): Unplaced {
  const { id: subjectId, playbookId, runId, subjectEntityId } = session.row;
  const told = (type: string, data: JsonObject): Unplaced => ({
    type,
    subjectId,
    data: { playbookId, runId, subjectEntityId, ...data },
  });
  // The outbox sees to what must follow, should this process end first.
  const followed = (type: string, detail: Unplaced['detail']): Unplaced => ({
    type,
    subjectId,
    detail,
    deliverTo: ['execution'],
  });
  switch (event.type) {
    case 'stage_changed': {
      const category = session.plan.stages.find(({ key }) => key === event.to)?.category ?? null;
      return told(STAGE_CHANGED, { fromStage: event.from, toStage: event.to, category });
    }
    case 'criterion_graded': {
      const { passed, source } = event.grade;
      if (passed === null) return { type: 'playbus.session.left_ungraded', subjectId };
      return told('focus_session.criterion_graded.completed', { key: event.key, passed, source });
    }
    case 'output_done':
      return { type: 'playbus.session.output_done', subjectId };
    case 'gate_opened':
      return followed('playbus.session.gate_opened', {});
    case 'gate_decided': {
      const { gate, outcome, note = null } = event;
      const type = 'playbus.session.gate_decided';
      if (gate.waiter === undefined) return { type, subjectId };
      const value = { sessionId: subjectId, toStage: gate.toStage, outcome, note };
      return followed(type, { signal: { runId, step: gate.waiter, value } });
    }
    case 'close_decided':
      return followed('playbus.session.close_decided', {
        signal: { runId, step: '', value: event.summary ?? null },
      });
  }
}

export function toLogged(
  session: Described & { version: number },
  events: WorkEvent[],
  change: SessionChange,
): NewEvent<WorkDetail>[] {
  return events.map((event, index) => {
    const { detail, ...described } = describe(session, event);
    return {
      ...described,
      stream: workStream(session.row.id),
      version: session.version + index + 1,
      detail: { ...detail, event, change: index === 0 ? change : undefined },
    };
  });
}
