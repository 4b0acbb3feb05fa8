import {
  type DefinitionChange,
  type DefinitionKind,
  type DefinitionStatus,
  definitionVerb,
  hasErrors,
  type NewEvent,
  type Origin,
  TRIGGER_SET_STREAM,
  type TriggerSetChange,
} from '@playbus/contracts';
import type { Checked } from '@playbus/flow';
import {
  type Content,
  type Revised,
  type State,
  type Stored,
  STREAM_PREFIX,
  toTriggerSet,
} from '../store/stored';
import { scopeOf } from './rules';
import { identify } from './trigger-ids';

/** A change that has been found acceptable. */
export interface Revision {
  id: string;
  kind: DefinitionKind;
  before?: Stored;
  status: DefinitionStatus;
  heldFrom: DefinitionStatus | null;
  /** Makes a version. Without it, only the status changes. */
  saved?: Revised['saved'];
  /** Absent when the change needed no check. */
  checked?: Checked;
  /** What its event is to be called, whatever it comes to. */
  approvedAs?: DefinitionChange;
}

export interface Outcome {
  after: Stored;
  event: NewEvent<Revised>;
  /** Present if it has or had triggers that fire by themselves. */
  triggerChange?: TriggerSetChange;
}

const STATUS_ACTIONS: Record<DefinitionStatus, DefinitionChange> = {
  draft: 'update',
  active: 'activate',
  paused: 'pause',
  archived: 'archive',
};

export function revise(revision: Revision, { workspaceId, actor }: Origin, time: string): Outcome {
  const { id, kind, before, status, heldFrom, saved, checked, approvedAs } = revision;
  const { document, source } = (saved ?? before) as Content;
  const userId = actor.userId ?? '';
  const version = (before?.version ?? 0) + (saved ? 1 : 0);
  const next = (before?.revision ?? 0) + 1;
  const earlier = before?.eventTriggers ?? [];
  const scope =
    before?.scope ?? (checked && !hasErrors(checked.problems) ? scopeOf(checked) : null);
  // Whoever wrote a schedule about "the user" meant at least themselves. They can opt out.
  const optsIn = !before?.scope && scope === 'personal' && checked?.impliesPersonal;
  const state: State = {
    id,
    workspaceId,
    kind,
    name: document.name as string,
    status,
    heldFrom,
    version,
    revision: next,
    ownerId: saved || !before ? userId : before.ownerId,
    agentId: saved || !before ? (actor.agentId ?? null) : before.agentId,
    scope,
    optedIn: optsIn ? [userId] : (before?.optedIn ?? []),
    createdBy: before?.createdBy ?? userId,
    createdAt: before?.createdAt ?? time,
    updatedAt: time,
    startedBy: checked?.triggers ?? before?.startedBy ?? [],
    problems: checked?.problems ?? before?.problems ?? [],
    eventTriggers: checked ? identify(checked, earlier, [id, next]) : earlier,
  };
  const action = !before ? 'create' : saved ? 'update' : STATUS_ACTIONS[status];
  return {
    after: { ...state, document, source },
    event: {
      stream: STREAM_PREFIX + id,
      version: next,
      type: `${definitionVerb(kind, approvedAs ?? action).name}.completed`,
      subjectId: id,
      data: { name: state.name, status, version },
      detail: { state, saved },
    },
    triggerChange:
      earlier.length + state.eventTriggers.length > 0 ? toTriggerSet(state) : undefined,
  };
}

/** The outcomes' events, then their changes to a trigger set that is now at `triggerSet`. */
export function eventsOf(outcomes: Outcome[], triggerSet: number): NewEvent[] {
  const changes = outcomes.flatMap(({ triggerChange }) => triggerChange ?? []);
  return [
    ...outcomes.map(({ event }) => event),
    ...changes.map((detail, index): NewEvent => ({
      stream: TRIGGER_SET_STREAM,
      version: triggerSet + index + 1,
      type: 'playbus.triggers.changed',
      detail,
      // The clock must hear of a new tick. One that has gone it notices by itself.
      deliverTo: detail.triggers.some(({ schedule }) => schedule) ? ['triggering'] : undefined,
    })),
  ];
}
