import {
  type ActiveTrigger,
  type DefinitionKind,
  type DefinitionStatus,
  type NewEvent,
  type Origin,
  sameJson,
  TRIGGER_SET_STREAM,
  type TriggerSetChange,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import type { Checked } from '@playbus/flow';
import {
  type Content,
  type Revised,
  type State,
  type Stored,
  STREAM_PREFIX,
  toTarget,
} from '../store/stored';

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
}

export interface Outcome {
  after: Stored;
  event: NewEvent<Revised>;
  /** Present if it has or had event triggers. */
  triggerChange?: TriggerSetChange;
}

const STATUS_ACTIONS = {
  draft: 'update',
  active: 'activate',
  paused: 'pause',
  archived: 'archive',
};

export function revise(revision: Revision, { workspaceId, actor }: Origin, time: string): Outcome {
  const { id, kind, before, status, heldFrom, saved, checked } = revision;
  const { document, source } = (saved ?? before) as Content;
  const userId = actor.userId ?? '';
  const version = (before?.version ?? 0) + (saved ? 1 : 0);
  const next = (before?.revision ?? 0) + 1;
  const earlier = before?.eventTriggers ?? [];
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
    createdBy: before?.createdBy ?? userId,
    createdAt: before?.createdAt ?? time,
    updatedAt: time,
    startedBy: checked?.triggers ?? before?.startedBy ?? [],
    problems: checked?.problems ?? before?.problems ?? [],
    eventTriggers: checked ? identify(checked, earlier, [id, next]) : earlier,
  };
  const action = !before ? 'create' : saved ? 'update' : STATUS_ACTIONS[status];
  const triggers = status === 'archived' ? [] : state.eventTriggers;
  return {
    after: { ...state, document, source },
    event: {
      stream: STREAM_PREFIX + id,
      version: next,
      type: `${kind === 'template' ? 'message_template' : kind}.${action}.completed`,
      subjectId: id,
      data: { name: state.name, status, version },
      detail: { state, saved },
    },
    triggerChange:
      earlier.length + triggers.length > 0
        ? { target: toTarget(state), status, triggers }
        : undefined,
  };
}

/** The outcomes' events, then their changes to a trigger set that is now at `triggerSet`. */
export function eventsOf(outcomes: Outcome[], triggerSet: number): NewEvent[] {
  const changes = outcomes.flatMap(({ triggerChange }) => triggerChange ?? []);
  return [
    ...outcomes.map(({ event }) => event),
    ...changes.map((detail, index) => ({
      stream: TRIGGER_SET_STREAM,
      version: triggerSet + index + 1,
      type: 'playbus.triggers.changed',
      detail,
    })),
  ];
}

type Unnamed = Omit<ActiveTrigger, 'id'>;

/** From the closest likeness to none at all, so that an edited trigger keeps its id too. */
const LIKENESSES: ((left: Unnamed, right: Unnamed) => boolean)[] = [
  (left, right): boolean =>
    left.eventPattern === right.eventPattern && sameJson(left.filters, right.filters),
  (left, right): boolean => left.eventPattern === right.eventPattern,
  (): boolean => true,
];

function identify(
  { triggers, runnable: { maxRecursion } }: Checked,
  earlier: ActiveTrigger[],
  seed: [id: string, revision: number],
): ActiveTrigger[] {
  const unnamed = triggers.flatMap((trigger): Unnamed[] =>
    trigger.type === 'event'
      ? [{ eventPattern: trigger.eventPattern, filters: trigger.filters, maxRecursion }]
      : [],
  );
  const free = new Set(earlier);
  const ids: (string | undefined)[] = [];
  for (const alike of LIKENESSES) {
    unnamed.forEach((trigger, index) => {
      const heir = ids[index] ? undefined : [...free].find((old) => alike(old, trigger));
      if (heir && free.delete(heir)) ids[index] = heir.id;
    });
  }
  return unnamed.map((trigger, index) => ({
    id: ids[index] ?? derivedId('trigger', ...seed, index),
    ...trigger,
  }));
}
